package dev.pgbell.deliver;

import java.time.Duration;

/**
 * How hard one queue's bulk work presses on the servers. It tries one more batch at a time, and
 * keeps that only if it delivers more. A failure takes it down to a single batch of half the size.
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

  private int threads = FIRST_THREADS;
  private int batch = LARGEST_BATCH;
  private boolean measuring;
  private long windowStart;
  private int batches;
  private long references;
  private int windowsUntilTrial = 1;

  /** The rate before the thread that is on trial was added, or zero if none is. */
  private double rateToBeat;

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
    rateToBeat = 0;
    windowsUntilTrial = 0;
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
    if (rate < rateToBeat * WORTHWHILE) {
      threads--;
      windowsUntilTrial = WINDOWS_BETWEEN_TRIALS;
    }
    rateToBeat = 0;
    if (windowsUntilTrial > 0) {
      windowsUntilTrial--;
    } else if (threads < MOST_THREADS) {
      threads++;
      rateToBeat = rate;
    }
  }
}
