package dev.pgbell.benchmark;

import java.util.ArrayList;
import java.util.List;

/** Repeated readings of one quantity. */
final class Samples {
  private final List<Double> values = new ArrayList<>();

  static double seconds(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }

  void add(double value) {
    values.add(value);
  }

  int size() {
    return values.size();
  }

  double median() {
    return percentile(50);
  }

  /** By nearest rank, so the result is always a reading that was taken. */
  double percentile(int percent) {
    int rank = (int) Math.ceil(values.size() * percent / 100.0);
    return values.stream().sorted().toList().get(Math.max(rank, 1) - 1);
  }
}
