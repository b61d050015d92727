package dev.pgbell.cli;

import picocli.CommandLine.Parameters;

/** A command about one index. */
abstract class IndexCommand extends Subcommand {
  @Parameters(
      index = "0",
      paramLabel = "INDEX",
      description = "The name under \"indexes\" in the file.")
  String index = "";
}
