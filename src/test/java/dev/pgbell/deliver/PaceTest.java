package dev.pgbell.deliver;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PaceTest {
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

  /** On a sink that works on so many batches at once, each for 200 ms. Returns the median. */
  private int usualThreads(int room) {
    List<Integer> seen = new ArrayList<>();
    for (int batch = 0; batch < 1000; batch++) {
      now += Duration.ofMillis(200).toNanos() / Math.min(room, pace.threads());
      pace.delivered(1, now);
      seen.add(pace.threads());
    }
    Collections.sort(seen);
    return seen.get(seen.size() / 2);
  }
}
