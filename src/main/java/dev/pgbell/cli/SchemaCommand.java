package dev.pgbell.cli;

import dev.pgbell.config.JsonSchema;
import picocli.CommandLine.Command;

@Command(
    name = "schema",
    description = "Print the JSON Schema of the configuration, for editors.",
    footer = "%nExample: pgbell schema > pgbell.schema.json")
final class SchemaCommand extends Subcommand {
  @Override
  public Integer call() {
    out().println(JsonSchema.text());
    return Main.DONE;
  }
}
