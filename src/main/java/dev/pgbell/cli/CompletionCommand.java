package dev.pgbell.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
    name = "completion",
    description = "Print a completion script for bash or zsh.",
    footer = "%nExample: source <(pgbell completion)")
final class CompletionCommand extends Subcommand {
  @Override
  public Integer call() {
    out().print(AutoComplete.bash("pgbell", root()));
    return Main.DONE;
  }
}
