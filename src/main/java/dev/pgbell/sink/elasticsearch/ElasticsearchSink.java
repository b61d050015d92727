package dev.pgbell.sink.elasticsearch;

import dev.pgbell.config.SearchConfig;
import dev.pgbell.document.Ids;
import dev.pgbell.spi.Address;
import dev.pgbell.spi.Destination;
import dev.pgbell.spi.Inventory;
import dev.pgbell.spi.Layout;
import dev.pgbell.spi.Outcome;
import dev.pgbell.spi.PgbellException;
import dev.pgbell.spi.Sink;
import dev.pgbell.spi.SinkException;
import dev.pgbell.spi.StoredDocument;
import dev.pgbell.spi.Write;
import dev.pgbell.support.Json;
import dev.pgbell.support.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.elasticsearch.client.RestClient;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Keeps each generation in an index of Elasticsearch or OpenSearch, behind the alias that
 * applications search.
 */
public final class ElasticsearchSink implements Sink {
  private final Cluster cluster;
  private final Names names;
  private final Generations generations;
  private final Builds builds;

  /** Connects at the first request, not here. */
  public ElasticsearchSink(SearchConfig config) {
    this(config, null);
  }

  /** Sends through the application's client, if there is one, and never closes it. */
  public ElasticsearchSink(SearchConfig config, @Nullable RestClient client) {
    cluster = new Cluster(config, client);
    names = new Names(config.prefix());
    generations = new Generations(cluster, names);
    builds = new Builds(cluster, names);
  }

  @Override
  public String nameOf(Destination destination) {
    return names.generation(destination);
  }

  @Override
  public List<String> check(Destination destination, Layout layout) {
    try {
      // Building needs both of these, and between them they try the address and the role.
      cluster.send(Call.of("GET", "/_cluster/health")).requireOk();
      generations.inventory(destination.index(), destination.owner());
      return builds.problems(destination, layout);
    } catch (SinkException e) {
      return List.of(PgbellException.describe(e));
    }
  }

  @Override
  public Inventory inventory(String index, String owner) {
    return generations.inventory(index, owner);
  }

  @Override
  public String create(Destination destination, Layout layout) {
    builds.create(destination, layout);
    return generations.identityOf(generations.require(destination));
  }

  @Override
  public boolean finishLoading(Destination destination, Layout layout) {
    generations.require(destination);
    builds.restoreSettings(destination, layout);
    boolean ready = builds.shardsAreReady(destination);
    if (ready) {
      refresh(destination);
    }
    return ready;
  }

  @Override
  public void compact(Destination destination) throws InterruptedException {
    generations.require(destination);
    // A merge takes only what has been refreshed, and searches see its result after another.
    refresh(destination);
    builds.merge(destination);
    refresh(destination);
  }

  @Override
  public void serve(Destination destination) {
    generations.serve(destination);
  }

  @Override
  public void drop(Destination destination) {
    generations.drop(destination);
  }

  @Override
  public boolean claim(Destination destination) {
    return generations.claim(destination);
  }

  @Override
  public boolean isClaimed(Destination destination) {
    return generations.isClaimed(destination);
  }

  @Override
  public void dismissClaim(Destination destination) {
    generations.dismissClaim(destination);
  }

  @Override
  public void transfer(Destination destination, String newOwner) {
    generations.transfer(destination, newOwner);
  }

  @Override
  public List<Outcome> write(Destination destination, List<Write> writes) {
    if (writes.isEmpty()) {
      return List.of();
    }
    Bulk bulk = new Bulk(cluster, names.writeAlias(destination), destination.pipeline());
    try {
      generations.prepareWrite(destination);
    } catch (SinkException e) {
      // No write has left. Doubting them at each retry would pile up second looks during an outage.
      throw e.mayPass()
          ? new SinkException(SinkException.Kind.UNAVAILABLE, PgbellException.describe(e), e)
          : e;
    }
    try {
      return bulk.apply(writes);
    } catch (SinkException e) {
      generations.distrust(destination);
      throw e;
    }
  }

  @Override
  public Map<Address, StoredDocument> fetch(Destination destination, List<Address> addresses) {
    return MultiGet.fetch(cluster, nameOf(destination), addresses);
  }

  @Override
  public void refresh(Destination destination) {
    cluster.send(Call.of("POST", names.path(destination, "_refresh"))).requireNoFailedShard();
  }

  @Override
  public long count(Destination destination) {
    JsonNode result = cluster.send(Call.of("GET", names.path(destination, "_count"))).json();
    Failures.requireAllShards(result);
    return result.path("count").asLong();
  }

  @Override
  public void scan(Destination destination, int slice, int slices, Consumer<List<Address>> pages) {
    Scroll.addresses(cluster, nameOf(destination), share(slice, slices), pages);
  }

  @Override
  public void scanContents(
      Destination destination,
      int slice,
      int slices,
      int pageSize,
      BiConsumer<Address, byte[]> documents) {
    Scroll.contents(cluster, nameOf(destination), share(slice, slices), pageSize, documents);
  }

  private static ObjectNode share(int slice, int slices) {
    ObjectNode search = Json.object();
    if (slices > 1) {
      search.putObject("slice").put("id", slice).put("max", slices);
    }
    return search;
  }

  /** Refreshes first, because only a search can look in every shard. */
  @Override
  public List<Address> locate(Destination destination, List<String> ids) {
    List<String> valid = ids.stream().filter(Ids::isUsable).distinct().toList();
    if (!valid.isEmpty()) {
      refresh(destination);
    }
    List<Address> found = new ArrayList<>();
    for (List<String> chunk : Lists.chunks(valid, Scroll.PAGE_SIZE)) {
      ObjectNode search = Json.object();
      chunk.forEach(search.putObject("query").putObject("ids").putArray("values")::add);
      Scroll.addresses(cluster, nameOf(destination), search, found::addAll);
    }
    return found;
  }

  @Override
  public void close() {
    cluster.close();
  }
}
