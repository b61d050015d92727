package dev.pgbell.cli;

import dev.pgbell.Operations;
import dev.pgbell.report.Checkup;
import dev.pgbell.support.Words;
import picocli.CommandLine.Command;

@Command(
    name = "check",
    description = "Check the file, the database and the sink. Changes nothing.",
    footer = "%nExample: pgbell check -c production.yml")
final class CheckCommand extends Subcommand {
  @Override
  public Integer call() {
    try (Operations pgbell = open()) {
      Checkup.Result result = pgbell.check();
      result.problems().forEach(problem -> out().println("- " + Words.oneLine(problem)));
      out()
          .println(
              result.problems().isEmpty()
                  ? "No problems."
                  : Words.count(result.problems().size(), "problem") + ".");
      return !result.fileIsValid()
          ? Main.INVALID
          : result.problems().isEmpty() ? Main.DONE : Main.FAILED;
    }
  }
}
