package dev.pgbell.support;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A pause that doubles each time it is asked for, up to a limit. */
public final class Backoff {
  private final Duration first;
  private final Duration longest;
  private Duration next;

  public Backoff(Duration first, Duration longest) {
    this.first = first;
    this.longest = longest;
    this.next = first;
  }

  /** For a server that is failing: quick at first, and never so slow that recovery is missed. */
  public static Backoff forRetries() {
    return new Backoff(Duration.ofMillis(100), Duration.ofSeconds(5));
  }

  /** For asking again whether something has happened. */
  public static Backoff forPolling() {
    return new Backoff(Duration.ofMillis(2), Duration.ofMillis(50));
  }

  public Duration next() {
    Duration pause = next;
    next = Collections.min(List.of(pause.multipliedBy(2), longest));
    return pause;
  }

  public void pause() throws InterruptedException {
    TimeUnit.NANOSECONDS.sleep(next().toNanos());
  }

  public void reset() {
    next = first;
  }
}
