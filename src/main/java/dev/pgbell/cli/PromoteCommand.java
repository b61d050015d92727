package dev.pgbell.cli;

import dev.pgbell.Operations;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "promote",
    description = "Verify the newest generation, and swap the alias to it.",
    footer = "%nExample: pgbell promote products")
final class PromoteCommand extends IndexCommand {
  @Option(
      names = "--replace-index",
      description = "Take the name from whatever has it. A plain index of that name is deleted.")
  boolean replaceIndex;

  @Override
  public Integer call() throws InterruptedException {
    try (Operations pgbell = open()) {
      out().println(pgbell.promote(index, replaceIndex) + " is serving.");
      if (replaceIndex) {
        out()
            .println(
                "If the name was an alias, the indices that it led to are still there, for you to delete.");
      }
      return Main.DONE;
    }
  }
}
