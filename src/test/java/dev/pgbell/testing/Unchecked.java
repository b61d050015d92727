package dev.pgbell.testing;

import java.util.concurrent.Callable;

/** Keeps checked exceptions out of the harness's signatures, so that lambdas stay short. */
public final class Unchecked {
  private Unchecked() {}

  /** A step that may throw anything. */
  public interface Step {
    void run() throws Exception;
  }

  public static <T> T get(Callable<T> step) {
    try {
      return step.call();
    } catch (RuntimeException e) {
      throw e;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted", e);
    } catch (Exception e) {
      throw new IllegalStateException(e.toString(), e);
    }
  }

  public static void run(Step step) {
    get(() -> {
      step.run();
      return true;
    });
  }
}
