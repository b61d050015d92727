package dev.pgbell.deliver;

import dev.pgbell.config.PostgresConfig;
import dev.pgbell.postgres.Database;
import dev.pgbell.spi.PgbellException;
import dev.pgbell.support.Network;
import dev.pgbell.support.Threads;
import dev.pgbell.support.Words;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** A session of our own that hears the bell ring, and can hold it. */
abstract class Listener implements AutoCloseable {
  /** A frozen gateway misses its heartbeats or stops reading, and so loses the bell. */
  static final String EXPIRE =
      "SELECT set_config('idle_session_timeout', '15s', false), set_config('tcp_user_timeout', '15s', false)";

  static final String LISTEN = "LISTEN pgbell";

  private final Connection connection;

  Listener(Connection connection) {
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
    Consumer<String> onPayload =
        payload -> {
          if (payload.matches("\\d{1,18}")) {
            onRing.accept(Long.parseLong(payload));
          }
        };
    String reason = "";
    for (String host : database.config().hosts()) {
      try {
        // pgjdbc-ng parses a statement and runs it in separate transactions. Behind a pooler it
        // could run another client's.
        if (WaitingListener.hearsProbe(database, host)) {
          Optional<Listener> pushed =
              PushedListener.attempt(database.config(), host, onPayload, onClosed);
          return pushed.isPresent()
              ? pushed.get()
              : WaitingListener.connect(database.config(), host, onPayload, onClosed);
        }
        reason = "LISTEN hears nothing, as is usual behind a transaction pooler.";
      } catch (SQLException e) {
        reason = "the listener cannot connect: " + Words.oneLine(String.valueOf(e.getMessage()));
      }
    }
    throw new PgbellException(reason);
  }

  boolean ask(String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      return result.next() && result.getBoolean(1);
    } catch (RuntimeException e) {
      throw broken(e);
    }
  }

  /** Returns the connection, or closes it if a statement fails. */
  static Connection execute(Connection connection, String... statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
      return connection;
    } catch (SQLException e) {
      close(connection);
      throw e;
    } catch (RuntimeException e) {
      close(connection);
      throw broken(e);
    }
  }

  /** When its connection is lost, pgjdbc-ng frees a result under the thread that is reading it. */
  private static SQLException broken(RuntimeException failure) {
    return new SQLException("the connection was lost", failure);
  }

  static String address(PostgresConfig config, String host) {
    return host + "/" + Network.encode(config.database());
  }

  @Override
  public void close() {
    close(connection);
  }

  /** Closing while interrupted would leave the socket, and with it the bell, behind. */
  static void close(Connection connection) {
    Threads.despiteInterrupt(() -> {
      try {
        connection.close();
      } catch (SQLException | RuntimeException alreadyBroken) {
        // The server releases the locks when it notices.
      }
    });
  }
}
