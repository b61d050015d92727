package dev.pgbell.web;

import dev.pgbell.spi.PgbellException;
import dev.pgbell.support.Deadline;
import dev.pgbell.support.Signal;
import dev.pgbell.support.Threads;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads the status on a thread of its own, and shares each reading among all who ask. So viewers
 * add no load to the database, and still get an answer while it is away.
 */
final class Monitor implements AutoCloseable {
  /** Keeps the charts filled for whoever looks later. */
  private static final Duration WHEN_NOBODY_ASKS = Duration.ofSeconds(30);

  private static final Duration FRESH_FOR = Duration.ofMillis(1900);

  /** Within the second that Kubernetes gives a probe. */
  private static final Duration LONGEST_WAIT = Duration.ofMillis(500);

  private static final Duration SILENT_AFTER = Duration.ofSeconds(5);

  private final Consumer<Reading> onReading;
  private final Signal asked = new Signal();
  private final ExecutorService thread = Threads.pool("monitor", 1);

  private Reading latest = Reading.NONE;
  private Deadline freshUntil = Deadline.now();
  private @Nullable Deadline answerDue;
  private boolean started;
  private volatile boolean closed;

  Monitor(Consumer<Reading> onReading) {
    this.onReading = onReading;
  }

  synchronized void start(Supplier<Reading> source) {
    started = true;
    thread.execute(() -> run(source));
  }

  synchronized void cannotStart(String problem) {
    latest = latest.outdatedBy(problem);
  }

  synchronized Reading read() throws InterruptedException {
    if (started && freshUntil.hasPassed() && answerDue == null) {
      asked.raise();
      Deadline giveUp = Deadline.after(LONGEST_WAIT);
      while (freshUntil.hasPassed() && !giveUp.hasPassed()) {
        TimeUnit.NANOSECONDS.timedWait(this, giveUp.remaining().toNanos());
      }
    }
    return latest.trouble() == null && answerDue != null && answerDue.hasPassed()
        ? latest.outdatedBy(
            "PostgreSQL does not answer. Check that it is up, its load, and the network.")
        : latest;
  }

  private void run(Supplier<Reading> source) {
    try {
      while (!closed) {
        onReading.accept(take(source));
        asked.await(WHEN_NOBODY_ASKS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Reading take(Supplier<Reading> source) {
    Reading last = begin();
    try {
      return finish(source.get());
    } catch (RuntimeException e) {
      return finish(last.outdatedBy(PgbellException.describe(e)));
    }
  }

  private synchronized Reading begin() {
    answerDue = Deadline.after(SILENT_AFTER);
    return latest;
  }

  private synchronized Reading finish(Reading reading) {
    latest = reading;
    answerDue = null;
    freshUntil = Deadline.after(FRESH_FOR);
    asked.clear();
    notifyAll();
    return reading;
  }

  @Override
  public void close() {
    closed = true;
    asked.raise();
    Threads.finishSoon(thread);
  }
}
