package dev.pgbell.sink.infinispan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgbell.spi.Address;
import dev.pgbell.spi.Destination;
import dev.pgbell.spi.Inventory;
import dev.pgbell.spi.Layout;
import dev.pgbell.spi.Outcome;
import dev.pgbell.spi.Sink;
import dev.pgbell.spi.SinkException;
import dev.pgbell.spi.StoredDocument;
import dev.pgbell.spi.Write;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.infinispan.Cache;
import org.infinispan.commons.api.CacheContainerAdmin.AdminFlag;
import org.infinispan.configuration.cache.ConfigurationBuilder;
import org.infinispan.manager.EmbeddedCacheManager;

/**
 * An example of a {@link Sink}, for embedded Infinispan. Each generation is a cache, and a further
 * cache lists them. It uses nothing of pgbell but the {@code spi} package.
 */
final class InfinispanSink implements Sink {
  static final int LARGEST_DOCUMENT = 100_000;

  /** Far longer than a write can be on its way. */
  private static final long TOMBSTONE_MINUTES = 60;

  private static final long FOR_EVER = -1;

  private record Generation(String index, int number, String owner, String identity) {}

  /** A tombstone has no JSON. */
  private record Entry(long version, String json) {}

  private final EmbeddedCacheManager caches;
  private final Cache<String, Generation> generations;
  private final Cache<String, String> serving;

  InfinispanSink(EmbeddedCacheManager caches) {
    this.caches = caches;
    this.generations = define("pgbell-generations");
    this.serving = define("pgbell-serving");
  }

  /** What the application reads. */
  Optional<String> get(String index, String id) {
    return Optional.ofNullable(serving.get(index))
        .map(name -> caches.<String, Entry>getCache(name).get(id))
        .map(Entry::json);
  }

  @Override
  public String nameOf(Destination destination) {
    return destination.index() + "-" + destination.number();
  }

  @Override
  public synchronized Inventory inventory(String index, String owner) {
    Map<Integer, String> owned = new HashMap<>();
    int highest = 0;
    for (Generation generation : List.copyOf(generations.values())) {
      if (generation.index().equals(index)) {
        highest = Math.max(highest, generation.number());
        if (generation.owner().equals(owner)) {
          owned.put(generation.number(), generation.identity());
        }
      }
    }
    String name = serving.get(index);
    if (name == null || !generations.get(name).owner().equals(owner)) {
      return new Inventory(owned, Set.of(), highest, name);
    }
    return new Inventory(owned, Set.of(generations.get(name).number()), highest, null);
  }

  @Override
  public synchronized String create(Destination destination, Layout layout) {
    if (!exists(destination)) {
      define(nameOf(destination));
      generations.put(
          nameOf(destination),
          new Generation(
              destination.index(),
              destination.number(),
              destination.owner(),
              UUID.randomUUID().toString()));
    }
    return generations.get(nameOf(destination)).identity();
  }

  @Override
  public boolean finishLoading(Destination destination, Layout layout) {
    return cacheOf(destination).getStatus().allowInvocations();
  }

  @Override
  public synchronized void serve(Destination destination) {
    serving.put(destination.index(), cacheOf(destination).getName());
  }

  @Override
  public synchronized void drop(Destination destination) {
    if (exists(destination)) {
      serving.remove(destination.index(), nameOf(destination));
      generations.remove(nameOf(destination));
      caches.administration().withFlags(AdminFlag.VOLATILE).removeCache(nameOf(destination));
    }
  }

  @Override
  public synchronized void transfer(Destination destination, String newOwner) {
    Generation old = generations.get(nameOf(destination));
    if (old != null && old.owner().equals(destination.owner())) {
      generations.put(
          nameOf(destination), new Generation(old.index(), old.number(), newOwner, old.identity()));
    }
  }

  @Override
  public List<Outcome> write(Destination destination, List<Write> writes) {
    Cache<String, Entry> cache = cacheOf(destination);
    return writes.stream().map(write -> apply(cache, write)).toList();
  }

  private static Outcome apply(Cache<String, Entry> cache, Write write) {
    byte[] json = write.json();
    if (json != null && json.length > LARGEST_DOCUMENT) {
      return new Outcome.Rejected("It is too large for the cache.");
    }
    String id = write.address().id();
    Entry next = new Entry(write.version(), json == null ? null : new String(json, UTF_8));
    long minutes = json == null ? TOMBSTONE_MINUTES : FOR_EVER;
    while (true) {
      Entry stored = cache.putIfAbsent(id, next, minutes, TimeUnit.MINUTES);
      if (stored != null && stored.version() > next.version()) {
        return new Outcome.Conflict(stored.version());
      }
      if (stored == null || cache.replace(id, stored, next, minutes, TimeUnit.MINUTES)) {
        return Outcome.APPLIED;
      }
    }
  }

  @Override
  public Map<Address, StoredDocument> fetch(Destination destination, List<Address> addresses) {
    Cache<String, Entry> cache = cacheOf(destination);
    Map<Address, StoredDocument> found = new HashMap<>();
    for (Address address : addresses) {
      Entry entry = cache.get(address.id());
      if (entry != null && entry.json() != null) {
        found.put(address, new StoredDocument(entry.version(), entry.json().getBytes(UTF_8)));
      }
    }
    return found;
  }

  @Override
  public long count(Destination destination) {
    LongAdder count = new LongAdder();
    scan(destination, 0, 1, page -> count.add(page.size()));
    return count.sum();
  }

  @Override
  public void scan(Destination destination, int slice, int slices, Consumer<List<Address>> pages) {
    List<Address> page = new ArrayList<>();
    try (var entries = cacheOf(destination).entrySet().iterator()) {
      entries.forEachRemaining(entry -> {
        if (entry.getValue().json() != null
            && Math.floorMod(entry.getKey().hashCode(), slices) == slice) {
          page.add(new Address(entry.getKey(), null));
        }
        if (page.size() == 1000) {
          pages.accept(List.copyOf(page));
          page.clear();
        }
      });
    }
    pages.accept(page);
  }

  @Override
  public List<Address> locate(Destination destination, List<String> ids) {
    return List.copyOf(
        fetch(destination, ids.stream().map(id -> new Address(id, null)).toList()).keySet());
  }

  private boolean exists(Destination destination) {
    Generation generation = generations.get(nameOf(destination));
    if (generation != null && !generation.owner().equals(destination.owner())) {
      throw new SinkException(
          SinkException.Kind.REFUSED, nameOf(destination) + " belongs to another database.", null);
    }
    return generation != null;
  }

  private Cache<String, Entry> cacheOf(Destination destination) {
    if (!exists(destination)) {
      throw new SinkException(
          SinkException.Kind.UNAVAILABLE, "There is no cache " + nameOf(destination) + ".", null);
    }
    return caches.getCache(nameOf(destination));
  }

  private <V> Cache<String, V> define(String name) {
    return caches
        .administration()
        .withFlags(AdminFlag.VOLATILE)
        .getOrCreateCache(name, new ConfigurationBuilder().build());
  }
}
