package dev.pgbell.cli;

import dev.pgbell.Operations;
import dev.pgbell.maintain.Findings;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "verify",
    description = "Report missing, stale, duplicated and left-over documents.",
    footer = "%nExample: pgbell verify products --repair")
final class VerifyCommand extends IndexCommand {
  @Option(names = "--repair", description = "Mend them.")
  boolean repair;

  @Option(
      names = "--generation",
      paramLabel = "N",
      description = "Default: the one that is serving.")
  @Nullable Integer generation;

  @Override
  public Integer call() throws InterruptedException {
    try (Operations pgbell = open()) {
      Findings findings = pgbell.verify(index, generation, repair);
      out().println(findings);
      if (findings.total() == 0) {
        return Main.DONE;
      }
      if (!repair) {
        out().println("Add --repair to mend them.");
        return Main.FAILED;
      }
      long parked = pgbell.countParked(index);
      out().println(parked == 0 ? "Repaired." : "Repaired, apart from what is parked.");
      return statusFor(parked);
    }
  }
}
