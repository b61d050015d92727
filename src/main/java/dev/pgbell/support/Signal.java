package dev.pgbell.support;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Wakes a waiting thread. A signal raised while nobody waits is kept for the next wait. */
public final class Signal {
  private final Semaphore raised = new Semaphore(0);

  public void raise() {
    raised.release();
  }

  /** Forgets a signal that has been answered already. */
  public void clear() {
    raised.drainPermits();
  }

  /** Returns whether the signal came before the time was up. */
  public boolean await(Duration limit) throws InterruptedException {
    boolean came = raised.tryAcquire(limit.toNanos(), TimeUnit.NANOSECONDS);
    raised.drainPermits();
    return came;
  }
}
