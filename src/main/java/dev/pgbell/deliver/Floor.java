package dev.pgbell.deliver;

import dev.pgbell.support.Deadline;
import java.time.Duration;

/**
 * Where the next claim of a queue starts, so that it walks over neither dead rows nor those that
 * other threads hold. References commit out of order and batches roll back, so it is only a hint:
 * once a second, a claim sweeps from the start of the queue.
 */
final class Floor {
  private static final Duration SWEEP_EVERY = Duration.ofSeconds(1);

  private static final long NONE = -1;

  private long reached;
  private long sweepFrom = NONE;
  private Deadline nextSweep = Deadline.now();

  /**
   * Returns whether the next claim is to start at {@code oldest}, as it always is when none runs.
   */
  synchronized boolean sweepIfDue(long oldest, boolean idle) {
    if (!idle && !nextSweep.hasPassed()) {
      return false;
    }
    sweepFrom = oldest;
    nextSweep = Deadline.after(SWEEP_EVERY);
    return true;
  }

  /** Where to start a claim. */
  synchronized long next() {
    reached = sweepFrom == NONE ? reached : sweepFrom;
    sweepFrom = NONE;
    return reached;
  }

  synchronized void reach(long due) {
    reached = due;
  }

  synchronized long reached() {
    return reached;
  }
}
