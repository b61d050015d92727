package dev.pgbell.cli;

import dev.pgbell.Operations;
import picocli.CommandLine.Command;

@Command(
    name = "adopt",
    description = "Say that the database has moved to this address, and is no copy.",
    footer = "%nExample: DATABASE_URL=postgres://new-host/shop pgbell adopt")
final class AdoptCommand extends Subcommand {
  @Override
  public Integer call() {
    try (Operations pgbell = open()) {
      pgbell.adopt();
      out()
          .println(
              "This database fills the indices from now on. Stop any gateway of the old one, then start `pgbell run`.");
      return Main.DONE;
    }
  }
}
