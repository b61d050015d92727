package dev.pgbell.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Database;
import dev.pgbell.testing.Documents;
import dev.pgbell.testing.Json;
import dev.pgbell.testing.Search;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.stream.LongStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Compares every document with the workload's own SQL, a range at a time so that it fits. */
final class IndexCheck {
  private static final int RANGE = 5_000;
  private static final int THREADS = 2;

  private IndexCheck() {}

  static void assertRight(Database db, Search search, Workload workload) {
    long products = db.number("SELECT count(*) FROM product");
    assertThat(search.count(Workload.INDEX)).as("documents in the index").isEqualTo(products);
    Parallel.run(
        THREADS,
        LongStream.iterate(1, first -> first <= products, first -> first + RANGE)
            .<Callable<Object>>mapToObj(
                first -> Executors.callable(() -> assertRange(db, search, workload, first)))
            .toList());
  }

  private static void assertRange(Database db, Search search, Workload workload, long first) {
    Map<String, JsonNode> expected =
        db.documents(workload.documentsQuery(), first, first + RANGE - 1);
    String ids = Json.write(Map.of("ids", expected.keySet()));
    Map<String, JsonNode> actual = new HashMap<>();
    for (JsonNode document :
        search.request("POST", "/{prefix}" + Workload.INDEX + "/_mget", ids).ok().get("docs")) {
      if (document.has("_source")) {
        ObjectNode source = (ObjectNode) document.get("_source");
        // The peer spells the same instant differently.
        source.put(
            "updated_at", source.path("updated_at").asString().replace(".000000Z", "+00:00"));
        actual.put(document.get("_id").asString(), source);
      }
    }
    Documents.assertSame(actual, expected);
  }
}
