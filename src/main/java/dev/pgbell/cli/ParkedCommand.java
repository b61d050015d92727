package dev.pgbell.cli;

import dev.pgbell.Operations;
import dev.pgbell.config.InvalidInputException;
import dev.pgbell.report.ParkedDocument;
import dev.pgbell.support.Words;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "parked",
    description = "List or retry documents that could not be delivered.",
    footer = "%nExample: pgbell parked list",
    subcommands = {ParkedCommand.ListThem.class, ParkedCommand.Retry.class})
final class ParkedCommand {
  @Command(
      name = "list",
      description = "List them, with the reasons.",
      footer = "%nExample: pgbell parked list products --json")
  static final class ListThem extends Subcommand {
    @Parameters(arity = "0..1", paramLabel = "INDEX", description = "Default: every index.")
    @Nullable String index;

    @Option(
        names = "--limit",
        paramLabel = "N",
        description = "The most to show for each generation. Default: 100.")
    int limit = 100;

    @Option(names = "--json", description = "For scripts.")
    boolean json;

    @Override
    public Integer call() {
      if (limit < 1) {
        throw new InvalidInputException("--limit must be 1 or more.");
      }
      try (Operations pgbell = open()) {
        List<ParkedDocument> parked = pgbell.parked(index, limit);
        if (json) {
          printJson(parked);
          return Main.DONE;
        }
        parked.forEach(document ->
            out()
                .println(
                    Words.oneLine(
                        document.generation()
                            + " "
                            + Words.shorten(document.id(), 100)
                            + ": "
                            + document.reason())));
        long all = pgbell.countParked(index);
        out()
            .println(
                all == 0
                    ? "Nothing is parked."
                    : Words.count(all, "parked document")
                        + (all > parked.size() ? "; --limit shows more." : "."));
        return Main.DONE;
      }
    }
  }

  @Command(
      name = "retry",
      description = "Try them again.",
      footer = "%nExample: pgbell parked retry products")
  static final class Retry extends Subcommand {
    @Parameters(arity = "0..1", paramLabel = "INDEX", description = "Default: every index.")
    @Nullable String index;

    @Override
    public Integer call() throws InterruptedException {
      try (Operations pgbell = open()) {
        out().println("Tried " + Words.count(pgbell.retryParked(index), "document") + " again.");
        return statusFor(pgbell.countParked(index));
      }
    }
  }
}
