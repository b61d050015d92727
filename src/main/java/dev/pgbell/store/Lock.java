package dev.pgbell.store;

import dev.pgbell.postgres.Database;
import dev.pgbell.postgres.DatabaseException;
import dev.pgbell.postgres.Session;
import dev.pgbell.support.Backoff;
import dev.pgbell.support.Threads;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * An advisory lock, held by a transaction that has no snapshot and so holds back no vacuum. A
 * process that dies or freezes loses it.
 */
public final class Lock implements AutoCloseable {
  private static final Duration HEARTBEAT = Duration.ofSeconds(20);

  private final Session session;
  private final ExecutorService heartbeat = Threads.pool("lock", 1);

  private Lock(Session session) {
    this.session = session;
    heartbeat.execute(this::beat);
  }

  /** Empty if somebody else has it. */
  public static Optional<Lock> attempt(Database database, String name) {
    Session session = database.begin();
    boolean taken = false;
    try {
      taken =
          session.ask(
              "SELECT pg_try_advisory_xact_lock(hashtextextended(?, pgbell.bell())) AS yes", name);
      // An open portal would keep its snapshot until the next statement.
      session.execute("SET LOCAL jit = off");
      return taken ? Optional.of(new Lock(session)) : Optional.empty();
    } finally {
      if (!taken) {
        session.close();
      }
    }
  }

  public static Lock await(Database database, String name) throws InterruptedException {
    for (Backoff backoff = Backoff.forPolling(); ; backoff.pause()) {
      Optional<Lock> lock = attempt(database, name);
      if (lock.isPresent()) {
        return lock.get();
      }
    }
  }

  /** For a short step, which holds the lock in its own transaction. */
  public static void untilCommit(Session session, String name) {
    session.update("SELECT set_config('lock_timeout', '45s', true)");
    session.update("SELECT pg_advisory_xact_lock(hashtextextended(?, pgbell.bell()))", name);
    session.update("SELECT set_config('lock_timeout', '500ms', true)");
  }

  private void beat() {
    try {
      while (true) {
        TimeUnit.SECONDS.sleep(HEARTBEAT.toSeconds());
        session.execute("SET LOCAL jit = off");
      }
    } catch (InterruptedException | DatabaseException ended) {
      // Every step under a lock can be repeated, so losing it costs only work done twice.
    }
  }

  @Override
  public void close() {
    Threads.interrupt(heartbeat);
    session.close();
  }
}
