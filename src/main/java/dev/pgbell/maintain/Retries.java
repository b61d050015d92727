package dev.pgbell.maintain;

import dev.pgbell.spi.PgbellException;
import dev.pgbell.support.Backoff;
import dev.pgbell.support.Troubles;

/** Waits out servers that are away or busy. */
public final class Retries {
  /** A step that is safe to repeat. */
  @FunctionalInterface
  public interface Step<T> {
    T run() throws InterruptedException;
  }

  private Retries() {}

  public static <T> T whileItMayPass(String subject, Step<T> step) throws InterruptedException {
    Troubles troubles = new Troubles();
    for (Backoff backoff = Backoff.forRetries(); ; backoff.pause()) {
      try {
        T result = step.run();
        troubles.clear(subject);
        return result;
      } catch (PgbellException e) {
        if (!e.mayPass()) {
          throw e;
        }
        troubles.report(subject, e.getMessage() + " Trying again.");
      }
    }
  }
}
