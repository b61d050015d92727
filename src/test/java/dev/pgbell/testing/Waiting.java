package dev.pgbell.testing;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/** How tests wait: for a condition, never for a length of time. */
public final class Waiting {
  static final Duration PATIENCE = Duration.ofSeconds(60);

  private Waiting() {}

  /** Repeats the assertions until they pass, and fails with their last message. */
  public static void eventually(ThrowingRunnable assertions) {
    await().untilAsserted(assertions);
  }

  /** Awaitility with this project's defaults. */
  public static ConditionFactory await() {
    return Awaitility.await()
        .atMost(PATIENCE)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(20))
        .dontCatchUncaughtExceptions();
  }
}
