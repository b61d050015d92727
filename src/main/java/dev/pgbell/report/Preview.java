package dev.pgbell.report;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgbell.config.InvalidInputException;
import dev.pgbell.plan.KeyRange;
import dev.pgbell.plan.Plan;
import dev.pgbell.plan.render.KeySql;
import dev.pgbell.plan.render.Layouts;
import dev.pgbell.plan.render.ReadSql;
import dev.pgbell.postgres.Database;
import dev.pgbell.postgres.DatabaseException;
import dev.pgbell.postgres.Session;
import dev.pgbell.spi.PgbellException;
import dev.pgbell.support.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Shows what a plan of the file would index. It needs no migration and no sink. */
public record Preview(Database database, Plan plan) {
  /** The document with this id, or else any one. */
  public JsonNode document(@Nullable String id) {
    KeySql keys = new KeySql(plan);
    return database.transaction(
        session -> {
          List<byte[]> found;
          try {
            found =
                session.peek(
                    keys.preamble()
                        + new ReadSql(readable(session)).plain(condition(id))
                        + " LIMIT 1",
                    row -> requireNonNull(row.bytes("document")));
          } catch (DatabaseException e) {
            throw id != null && e.isCausedByData()
                ? new PgbellException(
                    "Cannot read the document \"" + id + "\": " + e.reason() + ".", e)
                : e;
          }
          if (found.isEmpty()) {
            throw new PgbellException(
                plan.root().table()
                    + " has no row"
                    + (id == null ? "" : " with the id \"" + id + "\"")
                    + (plan.root().where() == null ? "." : " that passes \"where\"."));
          }
          return Json.parse(found.get(0));
        });
  }

  public String sql(@Nullable String id) {
    return new ReadSql(database.transaction(this::readable)).plain(condition(id)) + ";";
  }

  public JsonNode mappings() {
    return Layouts.of(plan).mappings();
  }

  private String condition(@Nullable String id) {
    KeySql keys = new KeySql(plan);
    if (id == null) {
      return keys.within(KeyRange.ALL);
    }
    return keys.among(
        List.of(
            plan.idFormat()
                .parse(id)
                .orElseThrow(
                    () ->
                        new InvalidInputException(
                            "\""
                                + id
                                + "\" is not an id of "
                                + plan.index()
                                + ". Its ids look like "
                                + plan.idFormat().describe(plan.key())
                                + "."))));
  }

  private Plan readable(Session session) {
    boolean migrated =
        plan.versionColumn() == null
            || session.ask(
                "SELECT EXISTS (SELECT FROM pg_attribute WHERE attrelid = ?::regclass AND attname = ?) AS yes",
                plan.root().table().sql(),
                plan.versionColumn());
    return migrated ? plan : plan.withoutVersionColumn();
  }
}
