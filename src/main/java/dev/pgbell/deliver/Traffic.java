package dev.pgbell.deliver;

import dev.pgbell.support.Deadline;
import java.time.Duration;

/** Tells light traffic, which is served fastest from sleep, from heavy, which should not ring. */
final class Traffic {
  private static final Duration WINDOW = Duration.ofMillis(250);
  private static final int HEAVY_EVENTS = 50;
  private static final Duration STAYS_HEAVY = Duration.ofSeconds(1);

  private Deadline windowEnds = Deadline.now();
  private Deadline heavyUntil = Deadline.now();
  private int events;

  /** Counts rings and delivered references alike. */
  synchronized void note(int count) {
    if (windowEnds.hasPassed()) {
      windowEnds = Deadline.after(WINDOW);
      events = 0;
    }
    events += count;
    if (events >= HEAVY_EVENTS) {
      heavyUntil = Deadline.after(STAYS_HEAVY);
    }
  }

  synchronized boolean isHeavy() {
    return !heavyUntil.hasPassed();
  }
}
