package dev.pgbell.cli;

import dev.pgbell.Operations;
import dev.pgbell.config.InvalidInputException;
import dev.pgbell.report.Preview;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "preview",
    description = "Print a document as it would be indexed.",
    footer = "%nExample: pgbell preview products 42")
final class PreviewCommand extends IndexCommand {
  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "ID",
      description = "Default: any document.")
  @Nullable String id;

  @Option(names = "--sql", description = "Print the query instead.")
  boolean sql;

  @Option(names = "--mapping", description = "Print the mappings instead.")
  boolean mapping;

  @Override
  public Integer call() {
    if (sql && mapping) {
      throw new InvalidInputException("--sql and --mapping do not go together. Keep one.");
    }
    try (Operations pgbell = open()) {
      Preview preview = pgbell.preview(index);
      if (sql) {
        out().println(preview.sql(id));
      } else {
        printJson(mapping ? preview.mappings() : preview.document(id));
      }
      return Main.DONE;
    }
  }
}
