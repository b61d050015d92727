package dev.pgbell.deliver;

import dev.pgbell.postgres.Database;
import dev.pgbell.postgres.DatabaseException;
import dev.pgbell.spi.PgbellException;
import dev.pgbell.support.Backoff;
import dev.pgbell.support.Signal;
import dev.pgbell.support.Threads;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets a gateway sleep. Writers notify only while somebody holds the bell, an advisory lock. Of
 * several gateways, only the one that holds a second lock, the seat, ever takes it.
 */
final class Doorbell implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Doorbell.class);
  private static final Duration HEARTBEAT = Duration.ofSeconds(5);

  private final Database database;
  private final LongConsumer onRing;
  private final Runnable onChange;
  private final ExecutorService thread = Threads.pool("doorbell", 1);
  private final Signal lost = new Signal();
  private @Nullable Listener listener;
  private boolean seated;
  private boolean held;
  private boolean mindedElsewhere;

  /** {@code onChange} runs when the listening connection comes or goes. */
  Doorbell(Database database, LongConsumer onRing, Runnable onChange) {
    this.database = database;
    this.onRing = onRing;
    this.onChange = onChange;
  }

  void start() {
    thread.execute(this::keepListening);
  }

  /**
   * Returns whether writers will ring from now on. It fails while a silent writer is still open.
   */
  synchronized boolean take() {
    if (!seated) {
      seated = ask("SELECT pg_try_advisory_lock(pgbell.bell() + 1)");
      mindedElsewhere = !seated && listener != null;
    }
    if (seated && !held) {
      held = ask("SELECT pg_try_advisory_lock(pgbell.bell())");
    }
    return held;
  }

  synchronized void release() {
    if (held) {
      ask("SELECT pg_advisory_unlock(pgbell.bell())");
      held = false;
    }
  }

  synchronized boolean isMindedElsewhere() {
    return mindedElsewhere;
  }

  private void keepListening() {
    Backoff retries = new Backoff(Duration.ofMillis(200), Duration.ofSeconds(30));
    int failures = 0;
    try {
      while (true) {
        try {
          Listener opened = Listener.open(database, onRing, lost::raise);
          if (failures >= 2) {
            LOG.info("Listening for changes again");
          }
          failures = 0;
          listen(opened);
          retries.reset();
        } catch (DatabaseException e) {
          // Delivery says that the database is away.
          retries.reset();
          TimeUnit.SECONDS.sleep(1);
        } catch (PgbellException e) {
          // The first failure may be the start of an outage, which delivery reports.
          if (++failures == 2) {
            LOG.info("Polling for changes instead of sleeping: {}", e.getMessage());
          }
        }
        retries.pause();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Returns when the connection is lost. A firewall may drop it without a word. */
  private void listen(Listener opened) throws InterruptedException {
    try (opened) {
      use(opened);
      while (ask("SELECT true")) {
        lost.await(HEARTBEAT);
      }
    } finally {
      use(null);
    }
  }

  private synchronized void use(@Nullable Listener connection) {
    listener = connection;
    seated = false;
    held = false;
    mindedElsewhere = false;
    onChange.run();
  }

  private synchronized boolean ask(String sql) {
    try {
      return listener != null && listener.ask(sql);
    } catch (SQLException e) {
      use(null);
      lost.raise();
      return false;
    }
  }

  @Override
  public void close() {
    Threads.interrupt(thread);
  }
}
