package dev.pgbell.web;

import dev.pgbell.support.Deadline;
import dev.pgbell.support.Threads;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Optional;

/** The faults that a restart mends. A server that is away is not among them. */
final class Liveness {
  private final long deathsBefore = Threads.deaths();
  private Deadline nextSearch = Deadline.now();
  private boolean deadlocked;

  Optional<String> fault() {
    if (Threads.deaths() > deathsBefore) {
      return Optional.of("One of the gateway's threads died, as its log says. Restart it.");
    }
    return isDeadlocked()
        ? Optional.of(
            "The gateway's threads are deadlocked. Keep the output of jstack for a report, and restart it.")
        : Optional.empty();
  }

  /** The search pauses every thread, so viewers do not decide how often it runs. */
  private synchronized boolean isDeadlocked() {
    if (nextSearch.hasPassed()) {
      deadlocked = ManagementFactory.getThreadMXBean().findDeadlockedThreads() != null;
      nextSearch = Deadline.after(Duration.ofSeconds(10));
    }
    return deadlocked;
  }
}
