package dev.pgbell.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pgbell.testing.Database;
import dev.pgbell.testing.Documents;
import dev.pgbell.testing.Json;
import dev.pgbell.testing.Search;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.Map;

/** Compares every document with the workload's own SQL, a range at a time so that it fits. */
final class IndexCheck {
  private static final int RANGE = 5_000;

  private IndexCheck() {}

  static void assertRight(Database db, Search search, Workload workload) {
    long products = db.number("SELECT count(*) FROM product");
    assertThat(search.count(Workload.INDEX)).as("documents in the index").isEqualTo(products);
    for (long first = 1; first <= products; first += RANGE) {
      Map<String, JsonNode> expected =
          db.documents(workload.documentsQuery(), first, first + RANGE - 1);
      String ids = Json.write(Map.of("ids", expected.keySet()));
      Map<String, JsonNode> actual = new HashMap<>();
      for (JsonNode document :
          search.request("POST", "/{prefix}" + Workload.INDEX + "/_mget", ids).ok().get("docs")) {
        if (document.has("_source")) {
          actual.put(document.get("_id").asText(), document.get("_source"));
        }
      }
      Documents.assertSame(withInstants(actual), withInstants(expected));
    }
  }

  /** ISO 8601 has several spellings of one instant. */
  private static Map<String, JsonNode> withInstants(Map<String, JsonNode> documents) {
    for (JsonNode source : documents.values()) {
      String instant =
          OffsetDateTime.parse(source.path("updated_at").asText()).toInstant().toString();
      ((ObjectNode) source).put("updated_at", instant);
    }
    return documents;
  }
}
