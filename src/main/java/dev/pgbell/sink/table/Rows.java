package dev.pgbell.sink.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgbell.postgres.Session;
import dev.pgbell.postgres.Sql;
import dev.pgbell.spi.Write;
import dev.pgbell.support.Json;
import dev.pgbell.support.Lists;
import java.io.ByteArrayOutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.core.JsonParser;
import tools.jackson.core.io.JsonStringEncoder;

/**
 * Writes to one generation's table. A deleted document stays for a while as a row that has only its
 * version, so that one upsert applies the version rule to writes and deletes alike.
 */
final class Rows {
  static final List<String> OWN_COLUMNS = List.of("_id", "_version", "_deleted_at");
  private static final int PURGE_AT_ONCE = 20_000;

  private final String table;
  private final Columns columns;

  Rows(String table, Columns columns) {
    this.table = table;
    this.columns = columns;
  }

  /** The ids must differ. Returns the higher versions that were in the way, by id. */
  Map<String, Long> upsert(Session session, List<Write> writes) {
    // In the order of their ids, so that two batches cannot deadlock.
    int applied =
        session.update(
            """
            INSERT INTO %s AS stored (_id, _version, _deleted_at%s)
            SELECT _id, _version, CASE WHEN _deleted_at THEN now() END%2$s
            FROM jsonb_to_recordset(convert_from(?, 'UTF8')::jsonb)
              AS written (_id text, _version bigint, _deleted_at boolean%s)
            ORDER BY _id COLLATE "C"
            ON CONFLICT (_id) DO UPDATE
            SET _version = excluded._version, _deleted_at = excluded._deleted_at%s
            WHERE stored._version <= excluded._version\
            """
                .formatted(
                    table,
                    columns.each(Sql::identifier),
                    columns.declarations(),
                    columns.each(
                        name -> Sql.identifier(name) + " = " + Sql.qualified("excluded", name))),
            (Object) array(writes));
    Map<String, Long> stored = new HashMap<>();
    if (applied < writes.size()) {
      session
          .query(
              "SELECT _id, _version FROM " + table + " WHERE _id = ANY (?)",
              row -> Map.entry(row.text("_id"), row.number("_version")),
              Lists.map(writes, write -> write.address().id()))
          .forEach(entry -> stored.put(entry.getKey(), entry.getValue()));
      writes.forEach(write -> stored.remove(write.address().id(), write.version()));
    }
    return stored;
  }

  /** Forgets deletes that no write can still be behind. Returns whether there may be more. */
  boolean purge(Session session) {
    return session.update(
            """
            DELETE FROM %1$s WHERE _id = ANY (ARRAY(
              SELECT _id FROM %1$s WHERE _deleted_at < now() - interval '1 hour'
              LIMIT %2$s FOR UPDATE SKIP LOCKED))\
            """
                .formatted(table, PURGE_AT_ONCE))
        == PURGE_AT_ONCE;
  }

  /**
   * Why a document cannot be stored whole, since PostgreSQL would ignore a field with no column.
   */
  Optional<String> misfit(Write write) {
    if (!columns.transformed() || write.json() == null) {
      return Optional.empty();
    }
    try (JsonParser parser = Json.MAPPER.createParser(write.json())) {
      parser.nextToken();
      for (String name = parser.nextName(); name != null; name = parser.nextName()) {
        if (!columns.types().containsKey(name)) {
          return Optional.of(
              "The table has no column for the field \""
                  + name
                  + "\". Give its type under the sink's \"columns\", and rebuild.");
        }
        parser.nextToken();
        parser.skipChildren();
      }
      return Optional.empty();
    }
  }

  /** Splices each id and version into its document, which is not parsed. */
  private static byte[] array(List<Write> writes) {
    ByteArrayOutputStream array = new ByteArrayOutputStream(writes.size() * 256);
    for (Write write : writes) {
      byte[] json = write.json();
      array.writeBytes((array.size() == 0 ? "[{\"_id\":\"" : ",{\"_id\":\"").getBytes(UTF_8));
      array.writeBytes(JsonStringEncoder.getInstance().quoteAsUTF8(write.address().id()));
      array.writeBytes(("\",\"_version\":" + write.version()).getBytes(UTF_8));
      if (json == null) {
        array.writeBytes(",\"_deleted_at\":true}".getBytes(UTF_8));
      } else {
        int start = 1;
        while (json[start] != '"' && json[start] != '}') {
          start++;
        }
        array.write(json[start] == '"' ? ',' : ' ');
        array.write(json, start, json.length - start);
      }
    }
    array.write(']');
    return array.toByteArray();
  }
}
