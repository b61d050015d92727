package dev.pgbell.benchmark;

import dev.pgbell.testing.Database;
import dev.pgbell.testing.Documents;
import dev.pgbell.testing.Sandbox;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A table that is unlike the shop. Each has a column {@code n}, and its documents equal {@code
 * to_jsonb} of its rows.
 *
 * @param rows how many it has where the shop has 200,000 products
 * @param id SQL for a row's document id
 * @param select the table's content, from the series {@code i}
 */
record Shape(String name, int rows, String key, String id, String select) {
  private static final String TEXT = "md5(i::text) || ' ' || md5(i::text || 'x') AS body";

  static final Shape WIDE =
      new Shape("400 columns", 10_000, "id", "id", "i AS id, " + columns(386, 12));

  static final List<Shape> ALL =
      List.of(
          new Shape("bigint key", 200_000, "id", "id", "i AS id, " + TEXT),
          new Shape("uuid key", 200_000, "id", "id", "md5(i::text)::uuid AS id, " + TEXT),
          new Shape("text key", 200_000, "id", "id", "'é/' || md5(i::text) AS id, " + TEXT),
          new Shape(
              "composite key", 200_000, "a, b", "a || ':' || b", "i % 7 AS a, i AS b, " + TEXT),
          new Shape(
              "sparse, skewed key",
              200_000,
              "id",
              "id",
              "CASE WHEN i % 100 = 0 THEN i * i * 1000000 ELSE i END AS id, " + TEXT),
          WIDE,
          new Shape(
              "1 MB documents",
              100,
              "id",
              "id",
              "i AS id, (SELECT string_agg(md5((i + w % 5000)::text), ' ') FROM generate_series(1, 32000) w) AS body"));

  void create(Database db, String table, int count) {
    db.execute(
        "CREATE TABLE %1$s AS SELECT 0 AS n, %2$s FROM generate_series(1::bigint, %3$d) i; ALTER TABLE %1$s ADD PRIMARY KEY (%4$s); ANALYZE %1$s"
            .formatted(table, select, count, key));
  }

  void assertIndexed(Sandbox sandbox, String table) {
    Documents.assertSame(
        sandbox.search().documents(table),
        sandbox.db().documents("SELECT %s, to_jsonb(t) FROM %s t".formatted(id, table)));
  }

  private static String columns(int plain, int json) {
    return IntStream.range(0, plain + json)
        .mapToObj(c ->
            (c >= plain
                    ? "jsonb_build_object('title', 'row ' || i, 'tags', ARRAY[i % 5, i % 7])"
                    : c % 2 == 0 ? "i * " + c : "'value ' || (i + " + c + ") % 100")
                + " AS c"
                + c)
        .collect(Collectors.joining(", "));
  }
}
