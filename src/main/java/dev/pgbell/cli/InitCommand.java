package dev.pgbell.cli;

import dev.pgbell.Operations;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "init",
    description = "Print a configuration for these tables.",
    footer = "%nExample: DATABASE_URL=postgres://... pgbell init film > pgbell.yml")
final class InitCommand extends Subcommand {
  @Parameters(arity = "1..*", paramLabel = "TABLE", description = "Spelled as in SQL.")
  List<String> tables = new ArrayList<>();

  @Override
  public Integer call() {
    out().print(Operations.propose(main().file, main().environment, tables));
    return Main.DONE;
  }
}
