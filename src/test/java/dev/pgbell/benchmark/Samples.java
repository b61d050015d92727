package dev.pgbell.benchmark;

import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleSupplier;

/** Repeated readings of one quantity. */
final class Samples {
  private final List<Double> values = new ArrayList<>();

  static double seconds(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }

  static Samples of(int count, DoubleSupplier reading) {
    Samples samples = new Samples();
    for (int i = 0; i < count; i++) {
      samples.add(reading.getAsDouble());
    }
    return samples;
  }

  void add(double value) {
    values.add(value);
  }

  double median() {
    return percentile(50);
  }

  /** By nearest rank, so the result is always a reading that was taken. */
  double percentile(int percent) {
    int rank = (int) Math.ceil(values.size() * percent / 100.0);
    return values.stream().sorted().toList().get(Math.max(rank, 1) - 1);
  }

  String asRate() {
    return "%,.0f/s (%,.0f to %,.0f)".formatted(median(), percentile(0), percentile(100));
  }

  String asSeconds() {
    return "%.2f s (%.2f to %.2f)".formatted(median(), percentile(0), percentile(100));
  }

  String asLatency() {
    return "p50 %.1f ms, p99 %.1f ms, slowest %.1f ms of %,d"
        .formatted(median(), percentile(99), percentile(100), values.size());
  }
}
