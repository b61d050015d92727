package dev.pgbell.sink.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pgbell.spi.Address;
import dev.pgbell.spi.SinkException;
import dev.pgbell.support.Json;
import java.util.List;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Pages through the addresses that a search finds. Of the ways to page, both products have this.
 */
final class Scroll implements AutoCloseable {
  static final int PAGE_SIZE = 1000;

  private static final Logger LOG = LoggerFactory.getLogger(Scroll.class);
  private static final String OPTIONS =
      "?scroll=5m&filter_path=_scroll_id,timed_out,_shards,hits.hits._id,hits.hits._routing";

  private final Cluster cluster;
  private String id = "";

  private Scroll(Cluster cluster) {
    this.cluster = cluster;
  }

  static void run(Cluster cluster, String index, ObjectNode search, Consumer<List<Address>> pages) {
    search.put("_source", false).put("size", PAGE_SIZE).put("sort", "_doc");
    try (Scroll scroll = new Scroll(cluster)) {
      List<Address> page =
          scroll.read(
              Call.of(
                  "POST",
                  "/" + index + "/_search" + OPTIONS + "&allow_partial_search_results=false",
                  search));
      while (!page.isEmpty()) {
        boolean isLast = page.size() < PAGE_SIZE;
        pages.accept(page);
        page =
            isLast
                ? List.of()
                : scroll.read(Call.of("POST", "/_search/scroll" + OPTIONS, scroll.handle()));
      }
    }
  }

  @Override
  public void close() {
    try {
      if (!id.isEmpty()) {
        cluster.send(Call.of("DELETE", "/_search/scroll", handle()));
      }
    } catch (SinkException e) {
      LOG.debug("A scroll is left to expire", e);
    }
  }

  private List<Address> read(Call call) {
    JsonNode page = cluster.send(call).json();
    id = page.path("_scroll_id").asText(id);
    Failures.requireAllShards(page);
    return page.at("/hits/hits")
        .valueStream()
        .map(hit -> new Address(hit.path("_id").asText(), hit.path("_routing").textValue()))
        .toList();
  }

  private ObjectNode handle() {
    return Json.object().put("scroll_id", id);
  }
}
