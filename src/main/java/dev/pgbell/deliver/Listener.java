package dev.pgbell.deliver;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.impossibl.postgres.api.jdbc.PGConnection;
import com.impossibl.postgres.api.jdbc.PGNotificationListener;
import com.impossibl.postgres.jdbc.PGDriver;
import dev.pgbell.config.PostgresConfig;
import dev.pgbell.postgres.Database;
import dev.pgbell.spi.PgbellException;
import dev.pgbell.support.Signal;
import dev.pgbell.support.Threads;
import dev.pgbell.support.Words;
import java.net.URLEncoder;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.LongConsumer;

/**
 * A connection that is known to hear notifications, on pgjdbc-ng, which hands them over at once.
 */
final class Listener implements AutoCloseable {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(3);

  private final PGConnection connection;

  private Listener(PGConnection connection) {
    this.connection = connection;
  }

  /** Throws with the reason where a gateway cannot sleep. */
  static Listener open(Database database, LongConsumer onRing, Runnable onClosed)
      throws InterruptedException {
    if (database.ask(
        session ->
            session.ask("SELECT current_setting('max_prepared_transactions')::int > 0 AS yes"))) {
      throw new PgbellException(
          "max_prepared_transactions is above 0, and a transaction that has notified cannot be prepared.");
    }
    String reason = "";
    for (String host : database.config().hosts()) {
      Listener listener = null;
      try {
        listener = new Listener(connect(host, database.config()));
        if (listener.subscribe(database, onRing, onClosed)) {
          Listener ready = listener;
          listener = null;
          return ready;
        }
        reason = "LISTEN hears nothing, as is usual behind a transaction pooler.";
      } catch (SQLException e) {
        reason = "the listener cannot connect: " + Words.oneLine(String.valueOf(e.getMessage()));
      } finally {
        if (listener != null) {
          listener.close();
        }
      }
    }
    throw new PgbellException(reason);
  }

  boolean ask(String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      return result.next() && result.getBoolean(1);
    }
  }

  /** Nothing that matters is set on the session until it has proved to be ours alone. */
  private boolean subscribe(Database database, LongConsumer onRing, Runnable onClosed)
      throws SQLException, InterruptedException {
    String probe = "pgbell_" + UUID.randomUUID().toString().replace("-", "");
    Signal heard = new Signal();
    // These run on the driver's I/O thread, where SQL would hang.
    connection.addNotificationListener(
        new PGNotificationListener() {
          @Override
          public void notification(int process, String channel, String payload) {
            if (channel.equals(probe)) {
              heard.raise();
            } else if (payload.matches("\\d{1,18}")) {
              onRing.accept(Long.parseLong(payload));
            }
          }

          @Override
          public void closed() {
            onClosed.run();
          }
        });
    try (Statement statement = connection.createStatement()) {
      statement.execute("LISTEN " + probe);
      database.change(session -> session.execute("NOTIFY " + probe));
      if (!heard.await(PROBE_TIMEOUT)) {
        return false;
      }
      // A frozen gateway misses its heartbeats, and so loses the bell.
      statement.execute("SET idle_session_timeout = '15s'");
      statement.execute("LISTEN pgbell");
      return true;
    }
  }

  /** The driver has no time limit of its own for connecting. */
  private static PGConnection connect(String host, PostgresConfig config)
      throws SQLException, InterruptedException {
    String url =
        "jdbc:pgsql://"
            + host
            + "/"
            + URLEncoder.encode(config.database(), UTF_8).replace("+", "%20");
    Properties settings = ListenerSettings.of(config);
    ExecutorService thread = Threads.pool("connect", 1);
    try {
      return thread
          .submit(() -> (PGConnection) new PGDriver().connect(url, settings))
          .get(CONNECT_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof SQLException cause ? cause : new SQLException(e.getCause());
    } catch (TimeoutException e) {
      throw new SQLException("no answer in " + Words.duration(CONNECT_TIMEOUT) + ".", e);
    } finally {
      thread.shutdownNow();
    }
  }

  @Override
  public void close() {
    // Closing while interrupted would leave the socket, and with it the bell, behind.
    boolean interrupted = Thread.interrupted();
    try {
      connection.close();
    } catch (SQLException alreadyBroken) {
      // The server releases the locks when it notices.
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
