package dev.pgbell.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgbell.config.InvalidInputException;
import dev.pgbell.document.Found;
import dev.pgbell.document.Transforms;
import dev.pgbell.plan.KeyRange;
import dev.pgbell.plan.Plan;
import dev.pgbell.plan.Table;
import dev.pgbell.plan.render.KeySql;
import dev.pgbell.plan.render.Layouts;
import dev.pgbell.plan.render.ReadSql;
import dev.pgbell.postgres.Database;
import dev.pgbell.postgres.DatabaseException;
import dev.pgbell.postgres.Session;
import dev.pgbell.postgres.Sql;
import dev.pgbell.spi.Address;
import dev.pgbell.spi.PgbellException;
import dev.pgbell.support.Json;
import dev.pgbell.support.Lists;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Shows what a plan of the file would index. It needs no migration and no sink. */
public record Preview(Database database, Plan plan, Transforms transforms) {
  /** The document with this id, or else any one. */
  public JsonNode document(@Nullable String wanted) {
    String id = wanted != null || plan.plugins().isEmpty() ? wanted : anyId().orElse(null);
    KeySql keys = new KeySql(plan);
    byte[] json =
        database.transaction(session -> {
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
          return found.getFirst();
        });
    return Json.parse(plan.plugins().isEmpty() ? json : transformed(requireNonNull(id), json));
  }

  private byte[] transformed(String id, byte[] json) {
    Found row =
        transforms.apply(List.of(new Found(new Address(id, null), 0, null, json, null))).getFirst();
    if (row.json() == null) {
      throw new PgbellException(
          "The document \""
              + id
              + "\" would not be indexed. "
              + requireNonNullElse(row.fault(), "A transform drops it."));
    }
    return row.json();
  }

  /** Transforms are told the id, which the document need not hold. */
  private Optional<String> anyId() {
    KeySql keys = new KeySql(plan);
    Table table = plan.root().table();
    String sql =
        "SELECT ARRAY[%s] AS key FROM %s WHERE %s AND %s LIMIT 1"
            .formatted(
                String.join(
                    ", ",
                    Lists.map(
                        plan.key(),
                        column -> Sql.qualified(table.name(), column.name()) + "::text")),
                table.sql(),
                keys.within(KeyRange.ALL),
                keys.filter());
    return database
        .transaction(session ->
            session.peek(keys.preamble() + sql, row -> plan.idFormat().format(row.texts("key"))))
        .stream()
        .findFirst();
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
                .orElseThrow(() ->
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
