package dev.pgbell.cli;

import dev.pgbell.Operations;
import dev.pgbell.report.Status;
import dev.pgbell.store.Gateways;
import dev.pgbell.support.Lists;
import dev.pgbell.support.Words;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "status",
    description = "Show the state, backlog and lag of each index.",
    footer = "%nExample: pgbell status --json | jq '.indexes[].lag_seconds'")
final class StatusCommand extends Subcommand {
  @Option(names = "--json", description = "For scripts.")
  boolean json;

  @Override
  public Integer call() {
    try (Operations pgbell = open()) {
      Status status = pgbell.status();
      if (json) {
        printJson(status);
      } else {
        status.indexes().forEach(this::print);
        out().println(gateways(status.gateways()));
      }
      return Main.DONE;
    }
  }

  private void print(Status.Index index) {
    out()
        .printf(
            Locale.ROOT,
            "%s: %s, backlog %,d, lag %s, %,d parked%n",
            index.name(),
            index.state(),
            index.backlog(),
            Words.duration(Duration.ofMillis((long) (index.lagSeconds() * 1000))),
            index.parked());
    for (Status.Part part : index.generations()) {
      String progress =
          part.state().equals("loading")
              ? String.format(
                  Locale.ROOT,
                  ", %,d of about %s",
                  part.loaded(),
                  Words.count(part.expected(), "document"))
              : "";
      Long verified = part.verifiedSecondsAgo();
      out()
          .println(
              "  "
                  + part.name()
                  + ": "
                  + part.state()
                  + progress
                  + (verified == null
                      ? ""
                      : ", checked " + Words.duration(Duration.ofSeconds(verified)) + " ago"));
    }
    index.advice().forEach(advice -> out().println("  ! " + Words.oneLine(advice)));
  }

  private static String gateways(List<Gateways.Alive> alive) {
    return alive.isEmpty()
        ? "No gateway is running, so changes wait. `pgbell run` starts one."
        : Words.count(alive.size(), "gateway")
            + " alive: "
            + Words.oneLine(
                String.join(
                    ", ",
                    Lists.map(
                        alive, gateway -> gateway.host() + " (process " + gateway.pid() + ")")));
  }
}
