package dev.pgbell.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Database;
import dev.pgbell.testing.Json;
import dev.pgbell.testing.Search;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import tools.jackson.databind.JsonNode;

/** The limit of the search server: ready-made bulk bodies, three threads and one refresh. */
final class Replay {
  private static final String INDEX = "replay";
  private static final int THREADS = 3;
  private static final int BATCH = 2_000;

  private final Search search;
  private final int products;
  private final List<byte[]> bodies = new ArrayList<>();

  Replay(Database db, Search search, Workload workload, int products) {
    this.search = search;
    this.products = products;
    for (int first = 1; first <= products; first += BATCH) {
      StringBuilder body = new StringBuilder();
      db.documents(workload.documentsQuery(), first, first + BATCH - 1)
          .forEach((id, source) ->
              body.append("{\"index\":{\"_id\":\"" + id + "\"}}\n" + source + "\n"));
      bodies.add(body.toString().getBytes(UTF_8));
    }
  }

  /** Creates an index that is set up for loading. */
  static void createIndex(Search search, String index, JsonNode mappings) {
    Map<String, Integer> settings =
        Map.of("number_of_shards", 1, "number_of_replicas", 0, "refresh_interval", -1);
    search
        .request(
            "PUT",
            "/{prefix}" + index,
            Json.write(Map.of("settings", settings, "mappings", mappings)))
        .ok();
  }

  double documentsPerSecond(JsonNode mappings) {
    createIndex(search, INDEX, mappings);
    List<Callable<JsonNode>> requests = bodies.stream().map(this::bulk).toList();
    double seconds =
        Samples.seconds(() -> {
          Parallel.run(THREADS, requests);
          search.refresh(INDEX);
        });
    assertThat(search.count(INDEX)).as("documents replayed").isEqualTo(products);
    search.deleteIndex(INDEX);
    return products / seconds;
  }

  private Callable<JsonNode> bulk(byte[] body) {
    return () -> search.send("POST", "/{prefix}" + INDEX + "/_bulk?filter_path=errors", body).ok();
  }
}
