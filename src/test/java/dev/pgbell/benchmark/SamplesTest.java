package dev.pgbell.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SamplesTest {
  @Test
  void aPercentileIsTheReadingAtItsRank() {
    Samples samples = new Samples();
    IntStream.range(0, 200).forEach(i -> samples.add(200 - i));

    assertThat(samples.percentile(0)).isEqualTo(1);
    assertThat(samples.median()).isEqualTo(100);
    assertThat(samples.percentile(99)).isEqualTo(198);
    assertThat(samples.percentile(100)).isEqualTo(200);
  }
}
