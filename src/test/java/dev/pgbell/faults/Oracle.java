package dev.pgbell.faults;

import dev.pgbell.testing.Documents;
import dev.pgbell.testing.Sandbox;
import dev.pgbell.testing.Search;
import dev.pgbell.testing.Sql;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** The soak's indexes, and what each must hold, in SQL that shares nothing with pgbell's. */
final class Oracle {
  static final String INDEXES =
      """
      indexes:
        stamped:
          table: item
          where: listed
          columns: [id, life, step]
          version: row_version
        joined:
          table: item
          where: listed
          columns: [id, life, step]
          embed:
            brand: {table: brand}
            variants: {table: variant, join: {id: item_id}, columns: [id, step]}
        stamped_routed:
          table: item
          columns: [id, life, step, shop]
          version: row_version
          routing: shop
          settings: {number_of_shards: 2}
        routed:
          table: item
          columns: [id, life, step, shop]
          routing: shop
          settings: {number_of_shards: 2}
      """;

  /** Those whose documents stay at one address, where a watcher can follow them. */
  static final List<String> UNROUTED = List.of("stamped", "joined");

  private static final String EVERY_ITEM = "SELECT id, life, step, shop FROM item";
  private static final Map<String, String> QUERIES =
      new TreeMap<>(
          Map.of(
              "stamped",
              "SELECT id, life, step FROM item WHERE listed",
              "joined",
              """
              SELECT i.id, life, i.step, to_json(b) AS brand, coalesce(variants, '[]') AS variants
              FROM item i JOIN brand b ON b.id = brand_id
              LEFT JOIN (SELECT item_id, json_agg(json_build_object('id', id, 'step', step) ORDER BY id) AS variants
                         FROM variant GROUP BY item_id) v ON item_id = i.id
              WHERE listed\
              """,
              "stamped_routed",
              EVERY_ITEM,
              "routed",
              EVERY_ITEM));

  private Oracle() {}

  static List<String> names() {
    return List.copyOf(QUERIES.keySet());
  }

  /** Returns how many documents it compared. */
  static int assertInStep(Sandbox sandbox) {
    return names().stream()
        .mapToInt(index -> assertHolds(sandbox.search(), index, sandbox.db(), QUERIES.get(index)))
        .sum();
  }

  /** The index holds the rows of the query, by their {@code id}, and nothing else. */
  static int assertHolds(Search search, String index, Sql db, String query) {
    Map<String, JsonNode> expected =
        db.documents("SELECT id, to_json(expected) FROM (" + query + ") expected");
    try {
      Documents.assertSame(Documents.without(search.documents(index), "row_version"), expected);
    } catch (AssertionError e) {
      throw new AssertionError(index + ": " + e.getMessage(), e);
    }
    return expected.size();
  }
}
