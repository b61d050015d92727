package dev.pgbell.maintain;

import dev.pgbell.postgres.Database;
import dev.pgbell.spi.PgbellException;
import dev.pgbell.store.Backlog;
import dev.pgbell.store.Generation;
import dev.pgbell.store.Generations;
import dev.pgbell.support.Backoff;
import java.time.Duration;

/** Waits for references to be delivered, by this process or by any other. */
final class Deliveries {
  /** How long a failure that may pass is waited out. */
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  private Deliveries() {}

  /** Returns when all that has been committed so far has reached the generation. */
  static void await(Database database, Generation generation) throws InterruptedException {
    Backlog backlog = database.ask(Backlog::soFar);
    long start = System.nanoTime();
    Backoff backoff = Backoff.forPolling();
    while (database.ask(session -> backlog.remains(session, generation, Backlog.DELIVERY))) {
      Duration waited = Duration.ofNanos(System.nanoTime() - start);
      Generation.Problem problem =
          database.ask(session -> Generations.reload(session, generation)).problemWithin(waited);
      if (problem != null && (!problem.mayPass() || waited.compareTo(PATIENCE) > 0)) {
        throw new PgbellException(problem.message(), problem.mayPass());
      }
      backoff.pause();
    }
  }
}
