package dev.pgbell.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Servers;
import org.junit.jupiter.api.Test;

/** Keeps the benchmark runnable. Each measurement checks the index by itself. */
class BenchmarkIT {
  @Test
  void aMeasurementGivesFiguresOnATinyShop() {
    Benchmark.Entry entry =
        Benchmark.ENTRIES.stream()
            .filter(other -> other.name().equals("drain-joined"))
            .findFirst()
            .orElseThrow();
    try (Rig rig = new Rig(Servers.shared(), 1000, 1)) {
      assertThat(Benchmark.run(entry, rig)).containsPattern("\\d\\.\\d\\d of replay");
    }
  }
}
