package dev.pgbell.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PollMarkTest {
  private static final int OVERLAP = 10;

  private record Write(Instant stamp, int visibleAt) {}

  @Test
  void everyCommitWithinTheOverlapIsStagedAndAQuietSourceCostsNothing() {
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      int skew = random.nextInt(2000) - 1000;
      List<Write> writes =
          random
              .ints(40, 0, 200)
              .mapToObj(time -> new Write(at(time + skew), time + random.nextInt(OVERLAP)))
              .toList();
      int start = random.nextInt(50);
      // The first load reads what is there when the mark is set.
      Set<Write> read = new HashSet<>(visible(writes, start));
      PollMark mark = PollMark.first(reading(writes, start), Duration.ofSeconds(OVERLAP));
      for (int now = start; now < 400; now += 1 + random.nextInt(15)) {
        PollMark.Step step = mark.advance(reading(writes, now), Duration.ofSeconds(OVERLAP));
        for (PollMark.Stretch stretch : step.stretches()) {
          visible(writes, now).stream()
              .filter(write ->
                  write.stamp().isAfter(stretch.after()) && !write.stamp().isAfter(stretch.upTo()))
              .forEach(read::add);
          assertThat(now).as("seed %d", seed).isLessThan(300);
        }
        mark = step.next();
      }
      assertThat(read).as("seed %d", seed).containsAll(writes);
    }
  }

  @Test
  void aSourceThatWentBackIsFollowedFromThere() {
    Duration overlap = Duration.ofSeconds(OVERLAP);
    PollMark restored =
        PollMark.first(new PollMark.Reading(at(500), at(0), at(0)), overlap)
            .advance(new PollMark.Reading(at(100), at(1), at(1)), overlap)
            .next();
    assertThat(restored.advance(new PollMark.Reading(at(101), at(2), at(2)), overlap).stretches())
        .containsExactly(new PollMark.Stretch(at(100), at(101)));
  }

  private static PollMark.Reading reading(List<Write> writes, int now) {
    return new PollMark.Reading(
        visible(writes, now).stream()
            .map(Write::stamp)
            .max(Comparator.naturalOrder())
            .orElse(Instant.EPOCH),
        at(now),
        at(now));
  }

  private static List<Write> visible(List<Write> writes, int now) {
    return writes.stream().filter(write -> write.visibleAt() <= now).toList();
  }

  private static Instant at(int second) {
    return Instant.ofEpochSecond(1_000_000L + second);
  }
}
