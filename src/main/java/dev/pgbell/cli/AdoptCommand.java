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
      out()
          .println(
              pgbell.adopt()
                  ? "This database fills the indices from now on, and the old one cannot. Start `pgbell run`."
                  : "The database has not moved, so there is nothing to adopt.");
      return Main.DONE;
    }
  }
}
