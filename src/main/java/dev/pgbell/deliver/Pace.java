package dev.pgbell.deliver;

import java.time.Duration;

/**
 * How hard one queue's bulk work presses on the servers. It keeps one more batch on its way only
 * for as long as that delivers more. A failure takes it down to a single batch of half the size.
 */
final class Pace {
  static final int MOST_THREADS = 6;
  private static final int FIRST_THREADS = 3;

  /** A live change waits in the sink's own queue behind every batch that is on its way. */
  static final int LARGEST_BATCH = 1000;

  private static final int SMALLEST_BATCH = 125;
  private static final long WINDOW_NANOS = Duration.ofSeconds(1).toNanos();

  /** What one more thread must bring, so that noise is not taken for a gain. */
  private static final double WORTHWHILE = 1.1;

  private static final int WINDOWS_BETWEEN_TRIALS = 15;

  /**
   * A trial measures without the thread, with it, and without it again. Servers that are warming up
   * would let every thread win against the time before.
   */
  private enum Phase {
    BEFORE,
    WITH,
    AFTER,
    SETTLED
  }

  private int threads = FIRST_THREADS;
  private int batch = LARGEST_BATCH;
  private boolean measuring;
  private long windowStart;
  private int batches;
  private long references;
  private Phase phase = Phase.BEFORE;
  private double lastRate;
  private int settledWindows;

  int threads() {
    return threads;
  }

  /** The most changes to claim at once. */
  int batch() {
    return batch;
  }

  /** A thread found nothing to do, so the rate just now says nothing about the servers. */
  void starved() {
    measuring = false;
  }

  private void startWindow(long nanos) {
    measuring = true;
    windowStart = nanos;
    batches = 0;
    references = 0;
  }

  void failed() {
    threads = 1;
    batch = Math.max(SMALLEST_BATCH, batch / 2);
    measuring = false;
    phase = Phase.BEFORE;
  }

  void delivered(int count, long nanos) {
    batch = Math.min(LARGEST_BATCH, batch + SMALLEST_BATCH);
    references += count;
    if (!measuring) {
      startWindow(nanos);
    } else if (++batches >= 3 * threads && nanos - windowStart >= WINDOW_NANOS) {
      judge((double) references / (nanos - windowStart));
      startWindow(nanos);
    }
  }

  private void judge(double rate) {
    settledWindows = phase == Phase.SETTLED ? settledWindows + 1 : 0;
    switch (phase) {
      case BEFORE -> {
        if (threads < MOST_THREADS) {
          enter(Phase.WITH, threads + 1);
        } else {
          enter(Phase.SETTLED, threads);
        }
      }
      case WITH -> enter(rate >= lastRate * WORTHWHILE ? Phase.AFTER : Phase.SETTLED, threads - 1);
      case AFTER -> {
        if (lastRate >= rate * WORTHWHILE) {
          enter(Phase.BEFORE, threads + 1);
        } else {
          enter(Phase.SETTLED, threads);
        }
      }
      case SETTLED -> {
        if (settledWindows == WINDOWS_BETWEEN_TRIALS) {
          // The last thread to be added has to win its place again.
          enter(Phase.BEFORE, threads > FIRST_THREADS ? threads - 1 : threads);
        }
      }
    }
    lastRate = rate;
  }

  private void enter(Phase next, int withThreads) {
    phase = next;
    threads = withThreads;
  }
}
