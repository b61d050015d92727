package dev.pgbell.cli;

import dev.pgbell.Operations;
import dev.pgbell.config.InvalidInputException;
import java.io.Console;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "uninstall",
    description = "Remove pgbell's triggers, columns and schema. Leaves the indices.",
    footer = "%nExample: pgbell uninstall --yes")
final class UninstallCommand extends Subcommand {
  @Option(names = "--yes", description = "Do not ask.")
  boolean yes;

  @Override
  public Integer call() throws InterruptedException {
    try (Operations pgbell = open()) {
      if (!yes && !confirmed()) {
        err().println("Nothing was removed.");
        return Main.FAILED;
      }
      out()
          .println(
              pgbell.uninstall()
                  ? "Removed pgbell from the database. The indices are still there, and no longer follow it."
                  : "pgbell is not installed in this database.");
      return Main.DONE;
    }
  }

  private static boolean confirmed() {
    Console console =
        Terminal.find()
            .orElseThrow(() ->
                new InvalidInputException(
                    "There is no terminal to ask on. Add --yes to remove pgbell's triggers, columns and schema."));
    String answer =
        console.readLine(
            "Remove pgbell's triggers, columns and schema, with any undelivered changes? [y/N] ");
    return answer != null && answer.strip().matches("(?i)y(es)?");
  }
}
