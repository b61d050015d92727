package dev.pgbell.store;

import dev.pgbell.postgres.Database;
import dev.pgbell.postgres.DatabaseException;
import dev.pgbell.support.Backoff;
import dev.pgbell.support.Deadline;
import dev.pgbell.support.Troubles;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Puts the declared triggers on their tables, and takes off those that nothing needs any more. */
public final class Triggers {
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private Triggers() {}

  /**
   * One table to a transaction, so that no lock is held while another is waited for. Returns how
   * many tables it changed.
   */
  public static int attach(Database database) throws InterruptedException {
    int tables = 0;
    while (patiently(
        () ->
            database.transaction(
                session -> session.ask("SELECT pgbell.attach(true, '1s') AS yes")))) {
      tables++;
    }
    return tables;
  }

  /** Repeats a step that gives up on a lock, and says once what it is waiting for. */
  public static boolean patiently(BooleanSupplier step) throws InterruptedException {
    Deadline giveUp = Deadline.after(PATIENCE);
    Troubles troubles = new Troubles();
    for (Backoff backoff = Backoff.forRetries(); ; backoff.pause()) {
      try {
        return step.getAsBoolean();
      } catch (DatabaseException e) {
        if (!e.hasState("55P03", "40P01") || giveUp.hasPassed()) {
          throw e;
        }
        troubles.report("Waiting", e.reason() + ".");
      }
    }
  }
}
