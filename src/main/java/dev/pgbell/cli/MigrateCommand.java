package dev.pgbell.cli;

import dev.pgbell.Operations;
import dev.pgbell.config.InvalidInputException;
import dev.pgbell.spi.PgbellException;
import dev.pgbell.support.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "migrate",
    description = "Install the schema and the triggers.",
    footer = "%nExample: pgbell migrate --grant search_gateway")
final class MigrateCommand extends Subcommand {
  /** Repeatable, so it has no version number to collide with the team's own. */
  private static final String FLYWAY_FILE = "R__pgbell.sql";

  @Option(
      names = "--grant",
      paramLabel = "ROLE",
      description = "Give this role the least that a gateway needs.")
  List<String> grantees = new ArrayList<>();

  @Option(names = "--sql", description = "Print idempotent SQL instead, for any tool.")
  boolean sql;

  @Option(
      names = "--write",
      paramLabel = "DIR",
      description = "Write a migration for your own Flyway instead.")
  @Nullable Path folder;

  @Override
  public Integer call() throws InterruptedException {
    if (sql && folder != null) {
      throw new InvalidInputException("--sql and --write do not go together. Keep one.");
    }
    try (Operations pgbell = open()) {
      if (sql) {
        out().print(pgbell.migrationScript(grantees));
      } else if (folder != null) {
        write(folder, pgbell.migrationScript(grantees));
      } else {
        int tables = pgbell.migrate(grantees);
        out()
            .println(
                tables == 0
                    ? "The schema and the triggers are up to date."
                    : "Updated the triggers of " + Words.count(tables, "table") + ".");
        grantees.forEach(
            role -> out().println("Granted " + Words.oneLine(role) + " what a gateway needs."));
      }
      return Main.DONE;
    }
  }

  private void write(Path into, String script) {
    try {
      Files.createDirectories(into);
      Files.writeString(into.resolve(FLYWAY_FILE + ".conf"), "placeholderReplacement=false\n");
      out()
          .println(
              "Wrote "
                  + Files.writeString(into.resolve(FLYWAY_FILE), script)
                  + " and its .conf file.");
    } catch (IOException e) {
      throw new PgbellException(
          "Cannot write to " + into + ". Name a folder that you may write to.", e);
    }
  }
}
