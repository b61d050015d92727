package dev.pgbell.benchmark;

import java.time.Duration;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;

/** Changes one product, and times it from before the write until a realtime GET shows it. */
final class Probe {
  /** Long enough for the gateway to go back to sleep, so that waking it is part of the time. */
  private static final Duration GAP = Duration.ofMillis(20);

  /** Asking without a pause would take a core from what is being measured. */
  private static final Duration BETWEEN_GETS = Duration.ofNanos(250_000);

  private static final Duration LIMIT = Duration.ofMinutes(2);
  private static final int WARM_UP_CHANGES = 200;

  private final Rig rig;
  private final Random random = new Random(1);

  private Probe(Rig rig) {
    this.rig = rig;
  }

  /** Starts the gateway, and sends it some changes that are not counted. */
  static Probe warmedUp(Rig rig) {
    rig.startGateway();
    Probe probe = new Probe(rig);
    for (int i = 0; i < WARM_UP_CHANGES; i++) {
      probe.millis();
    }
    return probe;
  }

  static String describe(Samples millis) {
    return "p50 %.1f ms, p99 %.1f ms, slowest %.1f ms, over %,d changes"
        .formatted(millis.median(), millis.percentile(99), millis.percentile(100), millis.size());
  }

  double millis() {
    LockSupport.parkNanos(GAP.toNanos());
    int id = 1 + random.nextInt(rig.products());
    long start = System.nanoTime();
    long views =
        rig.db().number("UPDATE product SET views = views + 1 WHERE id = ? RETURNING views", id);
    while (rig.search().source(Workload.INDEX, id).get("views").asLong() != views) {
      if (System.nanoTime() - start > LIMIT.toNanos()) {
        throw new AssertionError("The change to product " + id + " did not arrive in " + LIMIT);
      }
      LockSupport.parkNanos(BETWEEN_GETS.toNanos());
    }
    return (System.nanoTime() - start) / 1e6;
  }
}
