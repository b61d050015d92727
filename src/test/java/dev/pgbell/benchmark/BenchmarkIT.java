package dev.pgbell.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Servers;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keeps the benchmark runnable. Each measurement checks the index by itself. */
class BenchmarkIT {
  @ParameterizedTest
  @ValueSource(strings = {"drain-joined", "latency"})
  void aMeasurementGivesFiguresOnATinyShop(String name) {
    Benchmark.Entry entry =
        Benchmark.ENTRIES.stream()
            .filter(other -> other.name().equals(name))
            .findFirst()
            .orElseThrow();
    try (Rig rig = new Rig(Servers.shared(), 1000, 1)) {
      assertThat(Benchmark.run(entry, rig))
          .containsPattern("of replay|p50 \\d")
          .doesNotContain("NaN");
    }
  }
}
