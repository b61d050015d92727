package dev.pgbell.faults;

import dev.pgbell.testing.Json;
import dev.pgbell.testing.Search;
import dev.pgbell.testing.Unchecked;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import tools.jackson.databind.JsonNode;

/** Keeps reading the soak's busiest documents, and notes any that goes back to an older state. */
final class Watcher implements AutoCloseable {
  final AtomicLong readings = new AtomicLong();
  final AtomicLong changes = new AtomicLong();

  private final Search search;
  private final String request;
  private final Map<String, History> histories = new HashMap<>();
  private final List<String> regressions = new CopyOnWriteArrayList<>();
  private final ExecutorService thread = Executors.newSingleThreadExecutor();
  private final Future<?> watching;
  private final Lock looking = new ReentrantLock(true);

  Watcher(Search search, List<String> indexes) {
    this.search = search;
    List<Map<String, String>> documents = new ArrayList<>();
    for (String index : indexes) {
      for (int id = 1; id <= Writers.HOT_ITEMS; id++) {
        documents.add(Map.of("_index", search.prefix() + index, "_id", String.valueOf(id)));
      }
    }
    request = Json.write(Map.of("docs", documents));
    watching = thread.submit(this::watch);
  }

  /** For a fault in which a server itself goes back. What was seen before it no longer counts. */
  void lookAway(Runnable fault) {
    looking.lock();
    try {
      fault.run();
      histories.clear();
    } finally {
      looking.unlock();
    }
  }

  List<String> regressions() {
    if (watching.isDone()) {
      Unchecked.get(watching::get);
    }
    return List.copyOf(regressions);
  }

  private void watch() {
    while (!thread.isShutdown()) {
      looking.lock();
      try {
        search.request("POST", "/_mget", request).ok().get("docs").forEach(this::see);
      } finally {
        looking.unlock();
      }
      Writers.pause(25);
    }
  }

  private void see(JsonNode reading) {
    if (reading.has("error")) {
      return;
    }
    String name = reading.get("_index").asString() + "/" + reading.get("_id").asString();
    boolean seenBefore = histories.containsKey(name);
    History history = histories.computeIfAbsent(name, unseen -> new History());
    JsonNode before = history.last();
    JsonNode now = reading.path("_source");
    readings.incrementAndGet();
    if (!now.equals(before)) {
      changes.addAndGet(seenBefore ? 1 : 0);
      if (!history.advancesTo(now)) {
        regressions.add("%s went from [%s] to [%s]".formatted(name, before, now));
      }
    }
  }

  @Override
  public void close() {
    thread.shutdown();
    Unchecked.run(() -> thread.awaitTermination(1, TimeUnit.MINUTES));
  }
}
