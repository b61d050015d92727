package dev.pgbell.maintain;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgbell.document.Found;
import dev.pgbell.document.Outlet;
import dev.pgbell.document.Page;
import dev.pgbell.plan.Plan;
import dev.pgbell.spi.Address;
import dev.pgbell.support.Digests;
import dev.pgbell.support.Parallel;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;

/**
 * Narrows down which documents may differ, by reading each side straight through, which is several
 * times cheaper than looking each document up. Ids are shared among buckets. The table's documents
 * add their digests to a bucket and the sink's subtract theirs, so a bucket that is right ends at
 * 0.
 */
final class Sieve {
  private static final int BUCKETS = 1 << 16;
  private static final int WORTH_IT_FROM = 20_000;
  private static final int PAGE_BYTES = 2 << 20;
  private static final int LARGEST_PAGE = 4000;
  private static final int SMALLEST_PAGE = 100;

  private final Outlet outlet;
  private final AtomicLongArray sums = new AtomicLongArray(BUCKETS);
  private final Set<Integer> faulty = ConcurrentHashMap.newKeySet();
  private final AtomicInteger largest = new AtomicInteger(1);
  private final AtomicLong documents = new AtomicLong();
  private volatile boolean conclusive;

  Sieve(Outlet outlet) {
    this.outlet = outlet;
  }

  /** It needs a sink that holds the very bytes that the database renders. */
  boolean applies() {
    Plan plan = outlet.plan();
    return plan.sink() == null
        && plan.pipeline() == null
        && plan.indexedAt() == null
        && plan.plugins().isEmpty()
        && held() >= WORTH_IT_FROM;
  }

  void addRows(Page page) {
    MessageDigest digest = Digests.sha256();
    for (Found row : page.rows()) {
      byte[] json = row.json();
      if (json != null) {
        sums.addAndGet(bucket(row.id()), digest(digest, row.address(), json));
        largest.accumulateAndGet(json.length, Math::max);
        documents.incrementAndGet();
      } else if (row.fault() != null) {
        faulty.add(bucket(row.id()));
      }
    }
  }

  /** Comes after every row. The rows tell how large a page may be, unless many are left over. */
  void subtractHeld(int threads) throws InterruptedException {
    int pageSize = Math.min(LARGEST_PAGE, PAGE_BYTES / largest.get());
    if (pageSize < SMALLEST_PAGE || held() > documents.get() * 1.01) {
      return;
    }
    Parallel.run(
        "reconcile",
        threads,
        slice -> {
          MessageDigest digest = Digests.sha256();
          outlet
              .sink()
              .scanContents(
                  outlet.destination(),
                  slice,
                  threads,
                  pageSize,
                  (address, json) ->
                      sums.addAndGet(bucket(address.id()), -digest(digest, address, json)));
        });
    conclusive = true;
  }

  boolean mayDiffer(String id) {
    return !conclusive || sums.get(bucket(id)) != 0 || faulty.contains(bucket(id));
  }

  boolean isClean() {
    return conclusive
        && faulty.isEmpty()
        && IntStream.range(0, BUCKETS).allMatch(bucket -> sums.get(bucket) == 0);
  }

  long documents() {
    return documents.get();
  }

  private long held() {
    return outlet.sink().count(outlet.destination());
  }

  private static int bucket(String id) {
    return Math.floorMod(id.hashCode(), BUCKETS);
  }

  private static long digest(MessageDigest digest, Address address, byte[] json) {
    digest.update(
        (address.id() + '\0' + Objects.requireNonNullElse(address.routing(), "") + '\0')
            .getBytes(UTF_8));
    return ByteBuffer.wrap(digest.digest(json)).getLong();
  }
}
