package dev.pgbell.sink.elasticsearch;

import dev.pgbell.spi.Address;
import dev.pgbell.spi.SinkException;
import dev.pgbell.support.Json;
import dev.pgbell.support.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.node.ObjectNode;

/** Pages through what a search finds. Of the ways to page, both products have this. */
final class Scroll implements AutoCloseable {
  static final int PAGE_SIZE = 1000;

  private static final Logger LOG = LoggerFactory.getLogger(Scroll.class);

  /** With a filter_path the server would parse each source and write it anew. */
  private static final String OPTIONS = "?scroll=5m";

  @SuppressWarnings("ArrayRecordComponent") // The bytes pass through uncopied.
  private record Hit(Address address, byte[] source) {}

  private final Cluster cluster;
  private String id = "";

  private Scroll(Cluster cluster) {
    this.cluster = cluster;
  }

  static void addresses(
      Cluster cluster, String index, ObjectNode search, Consumer<List<Address>> pages) {
    run(
        cluster,
        index,
        search.put("_source", false),
        PAGE_SIZE,
        page -> pages.accept(Lists.map(page, Hit::address)));
  }

  static void contents(
      Cluster cluster,
      String index,
      ObjectNode search,
      int pageSize,
      BiConsumer<Address, byte[]> documents) {
    run(
        cluster,
        index,
        search,
        pageSize,
        page -> page.forEach(hit -> documents.accept(hit.address(), hit.source())));
  }

  private static void run(
      Cluster cluster, String index, ObjectNode search, int size, Consumer<List<Hit>> pages) {
    search.put("size", size).put("sort", "_doc");
    try (Scroll scroll = new Scroll(cluster)) {
      List<Hit> page =
          scroll.read(
              Call.of(
                  "POST",
                  "/" + index + "/_search" + OPTIONS + "&allow_partial_search_results=false",
                  search));
      while (!page.isEmpty()) {
        pages.accept(page);
        page =
            page.size() < size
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

  private List<Hit> read(Call call) {
    Reply reply = cluster.send(call);
    reply.requireOk();
    ObjectNode head = Json.object();
    List<Hit> hits = new ArrayList<>();
    try (JsonParser parser = reply.parser()) {
      parser.nextToken();
      for (String name; (name = parser.nextName()) != null; ) {
        parser.nextToken();
        if (name.equals("hits")) {
          Reply.readList(parser, "hits", hit -> readHit(hit, reply), hits);
        } else {
          head.set(name, Json.MAPPER.readTree(parser));
        }
      }
    } catch (JacksonException e) {
      throw Failures.notASearchServer(e);
    }
    if (!head.has("_shards")) {
      throw Failures.notASearchServer(null);
    }
    id = head.path("_scroll_id").asString(id);
    Failures.requireAllShards(head);
    return hits;
  }

  private static Hit readHit(JsonParser parser, Reply reply) {
    String id = "";
    String routing = null;
    byte[] source = {};
    for (String name; (name = parser.nextName()) != null; ) {
      parser.nextToken();
      switch (name) {
        case "_id" -> id = parser.getString();
        case "_routing" -> routing = parser.getString();
        case "_source" -> source = reply.rawObject(parser);
        default -> parser.skipChildren();
      }
    }
    return new Hit(new Address(id, routing), source);
  }

  private ObjectNode handle() {
    return Json.object().put("scroll_id", id);
  }
}
