package dev.pgbell.web;

import static dev.pgbell.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.report.Status;
import dev.pgbell.testing.Waiting;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class MonitorTest {
  private static final Reading GOOD =
      new Reading(new Status(List.of(), List.of()), List.of(), 1, null);

  @AutoClose final Monitor monitor = new Monitor(reading -> {});

  @Test
  void viewersShareAReadingAndAreAnsweredWhileTheNextOneHangs() {
    AtomicInteger reads = new AtomicInteger();
    CompletableFuture<Reading> hanging = new CompletableFuture<>();
    monitor.start(() -> reads.incrementAndGet() == 1 ? GOOD : hanging.join());

    Waiting.await()
        .pollInterval(Duration.ofMillis(5))
        .until(() -> {
          Reading reading = monitor.read();
          return reading.takenAt() == 1
              && String.valueOf(reading.trouble()).startsWith("PostgreSQL does not answer");
        });
    assertThat(reads).hasValue(2);

    hanging.complete(GOOD);
    eventually(() -> assertThat(monitor.read()).isEqualTo(GOOD));
  }
}
