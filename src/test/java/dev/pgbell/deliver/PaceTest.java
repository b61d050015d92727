package dev.pgbell.deliver;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PaceTest {
  static final int BATCHES = 3000;

  final Pace pace = new Pace();
  long now;

  @ParameterizedTest
  @CsvSource({"2, 3", "3, 3", "5, 5", "50, 6"})
  void itKeepsOnlyTheThreadsThatTheSinkHasRoomFor(int room, int expected) {
    assertThat(usualThreads(room)).isEqualTo(expected);
  }

  @Test
  void failuresShrinkItAndSuccessRestoresIt() {
    pace.failed();
    pace.failed();
    assertThat(pace.threads()).isEqualTo(1);
    assertThat(pace.batch()).isEqualTo(250);

    assertThat(usualThreads(2)).isEqualTo(2);
    assertThat(pace.batch()).isEqualTo(1000);
  }

  @Test
  void threadsGoWhenTheSinkNoLongerHasRoomForThem() {
    assertThat(usualThreads(50)).isEqualTo(6);
    assertThat(usualThreads(2)).isEqualTo(3);
  }

  @Test
  void aSinkThatIsWarmingUpGetsNoMoreThreads() {
    assertThat(usualThreads(2, batch -> Math.min(1, 0.1 * Math.pow(1.02, batch)))).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5})
  void norDoesOneWhoseSpeedSwings(int seed) {
    double[] speeds = new Random(seed).doubles(BATCHES, 0.7, 1.3).toArray();
    assertThat(usualThreads(2, batch -> speeds[batch / 10])).isEqualTo(3);
  }

  private int usualThreads(int room) {
    return usualThreads(room, batch -> 1);
  }

  /**
   * On a sink that works on so many batches at once, each for 200 ms at a speed of 1. Returns the
   * median.
   */
  private int usualThreads(int room, IntToDoubleFunction speedAtBatch) {
    List<Integer> seen = new ArrayList<>();
    for (int batch = 0; batch < BATCHES; batch++) {
      double atOnce = Math.min(room, pace.threads()) * speedAtBatch.applyAsDouble(batch);
      now += (long) (Duration.ofMillis(200).toNanos() / atOnce);
      pace.delivered(1, now);
      seen.add(pace.threads());
    }
    Collections.sort(seen);
    return seen.get(seen.size() / 2);
  }
}
