package dev.pgbell.benchmark;

import dev.pgbell.testing.Unchecked;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

final class Parallel {
  private Parallel() {}

  /** The tasks' results, in order. A task that fails is a failure of the whole. */
  static <T> List<T> run(int threads, List<Callable<T>> tasks) {
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      List<Future<T>> results = Unchecked.get(() -> pool.invokeAll(tasks));
      return results.stream().map(result -> Unchecked.get(result::get)).toList();
    } finally {
      pool.shutdownNow();
    }
  }
}
