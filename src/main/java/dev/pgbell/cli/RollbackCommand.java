package dev.pgbell.cli;

import dev.pgbell.Operations;
import picocli.CommandLine.Command;

@Command(
    name = "rollback",
    description = "Swap the alias back to the previous generation.",
    footer = "%nExample: pgbell rollback products")
final class RollbackCommand extends IndexCommand {
  @Override
  public Integer call() throws InterruptedException {
    try (Operations pgbell = open()) {
      out().println(pgbell.rollback(index) + " is serving.");
      return Main.DONE;
    }
  }
}
