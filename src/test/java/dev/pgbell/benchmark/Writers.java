package dev.pgbell.benchmark;

import dev.pgbell.testing.Database;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;

/** Clients that commit one statement after another, until they are closed. */
final class Writers implements AutoCloseable {
  private final LongAdder commits = new LongAdder();
  private final long start = System.nanoTime();
  private final CompletableFuture<?> ended;
  private volatile boolean closed;

  /** The statement's parameter is an id from 1 to {@code ids}. */
  Writers(Database db, int clients, int perSecond, String statement, int ids) {
    long gap = 1_000_000_000L * clients / perSecond;
    Callable<Boolean> client =
        () -> {
          try (Client writer = new Client(db, statement, ids)) {
            ThreadLocalRandom random = ThreadLocalRandom.current();
            for (long due = System.nanoTime() + random.nextLong(gap); !closed; due += gap) {
              LockSupport.parkNanos(due - System.nanoTime());
              commits.add(writer.commit());
            }
            return true;
          }
        };
    ended =
        CompletableFuture.runAsync(
            () -> Parallel.run(clients, Collections.nCopies(clients, client)));
  }

  static Writers paced(Rig rig, int perSecond) {
    return new Writers(
        rig.db(),
        Math.min(16, 1 + perSecond / 250),
        perSecond,
        "UPDATE product SET price = price + 1 WHERE id = ?",
        rig.products());
  }

  /** Commits a second so far. */
  double rate() {
    return commits.sum() * 1e9 / (System.nanoTime() - start);
  }

  @Override
  public void close() {
    closed = true;
    ended.join();
  }
}
