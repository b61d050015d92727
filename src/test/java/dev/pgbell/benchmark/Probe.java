package dev.pgbell.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgbell.testing.Json;
import dev.pgbell.testing.Session;
import dev.pgbell.testing.Unchecked;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** Changes one product, and times it from before the write until the index shows it. */
final class Probe {
  /** Long enough for a gateway to go back to sleep, so that waking it is part of the time. */
  private static final Duration GAP = Duration.ofMillis(20);

  /** Asking without a pause would take a core from what is being measured. */
  private static final Duration BETWEEN_LOOKS = Duration.ofNanos(250_000);

  private static final Duration LIMIT = Duration.ofMinutes(2);
  private static final int WARM_UP_CHANGES = 1000;

  private final Rig rig;
  private final Session session;
  private final Random random = new Random(1);

  Probe(Rig rig) {
    this.rig = rig;
    this.session = rig.db().session();
  }

  /** Sends changes that are not counted, so that the JVMs have compiled their code. */
  static Probe warmedUp(Rig rig) {
    Probe probe = new Probe(rig);
    IntStream.range(0, rig.scaled(WARM_UP_CHANGES)).forEach(i -> probe.awaitNextChange());
    return probe;
  }

  /** Until a realtime GET shows it. */
  double millis() {
    LockSupport.parkNanos(GAP.toNanos());
    return change(this::viewsByGet);
  }

  double millisToSearch() {
    return change(this::viewsBySearch);
  }

  /** Where changes arrive in order, this returns when all earlier ones have. */
  void awaitNextChange() {
    change(this::viewsByGet);
  }

  private double change(IntToLongFunction indexedViews) {
    int id = 1 + random.nextInt(rig.products());
    long start = System.nanoTime();
    long views =
        session.number("UPDATE product SET views = views + 1 WHERE id = ? RETURNING views", id);
    while (indexedViews.applyAsLong(id) != views) {
      long waited = System.nanoTime() - start;
      if (waited > LIMIT.toNanos()) {
        throw new AssertionError("The change to product " + id + " did not arrive in " + LIMIT);
      }
      LockSupport.parkNanos(Math.max(BETWEEN_LOOKS.toNanos(), waited / 50));
    }
    return (System.nanoTime() - start) / 1e6;
  }

  /** Through the JDK's older client, which takes less of the cores that are being measured. */
  private long viewsByGet(int id) {
    URI document =
        rig.search().url().resolve("/" + rig.search().prefix() + Workload.INDEX + "/_source/" + id);
    return Unchecked.get(() -> {
      try (InputStream source = document.toURL().openStream()) {
        return Json.json(new String(source.readAllBytes(), UTF_8)).get("views").asLong();
      }
    });
  }

  private long viewsBySearch(int id) {
    String query = "{\"query\": {\"term\": {\"id\": %d}}}".formatted(id);
    return rig.search()
        .request("POST", "/{prefix}" + Workload.INDEX + "/_search", query)
        .ok()
        .at("/hits/hits/0/_source/views")
        .asLong();
  }
}
