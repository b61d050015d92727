package dev.pgbell.support;

import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.stream.IntStream;

/** Runs the shares of one job side by side. */
public final class Parallel {
  /** One share, which is told its number. */
  @FunctionalInterface
  public interface Share {
    void run(int number) throws InterruptedException;
  }

  private Parallel() {}

  /** Returns when all have ended. The first failure interrupts the others, and is thrown. */
  public static void run(String name, int shares, Share share) throws InterruptedException {
    ExecutorService pool = Threads.pool(name, shares);
    try {
      CompletionService<Boolean> ended = new ExecutorCompletionService<>(pool);
      IntStream.range(0, shares)
          .forEach(number -> {
            var _ =
                ended.submit(() -> {
                  share.run(number);
                  return true;
                });
          });
      for (int i = 0; i < shares; i++) {
        ended.take().get();
      }
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException failure
          ? failure
          : new IllegalStateException(e.getCause());
    } finally {
      Threads.interrupt(pool);
    }
  }
}
