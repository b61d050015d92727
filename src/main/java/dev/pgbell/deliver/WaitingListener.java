package dev.pgbell.deliver;

import dev.pgbell.config.PostgresConfig;
import dev.pgbell.postgres.Database;
import dev.pgbell.support.Deadline;
import dev.pgbell.support.Threads;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import org.postgresql.Driver;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;

/**
 * Listens on the pool's driver. Waiting for notifications occupies a connection, so a second one
 * holds the bell.
 */
final class WaitingListener extends Listener {
  private static final int PROBE_MILLIS = 3000;
  private static final int HEARTBEAT_MILLIS = 5000;

  private final Connection bell;
  private final Connection ear;
  private final ExecutorService thread = Threads.pool("listen", 1);

  private WaitingListener(Connection bell, Connection ear) {
    super(bell);
    this.bell = bell;
    this.ear = ear;
  }

  /** Whether a connection to this host keeps its session, and hears what the pool notifies. */
  static boolean hearsProbe(Database database, String host) throws SQLException {
    String probe = "pgbell_" + UUID.randomUUID().toString().replace("-", "");
    try (Connection connection = execute(connect(database.config(), host), "LISTEN " + probe)) {
      database.change(session -> session.execute("NOTIFY " + probe));
      return await(connection, PROBE_MILLIS).length > 0;
    }
  }

  static Listener connect(
      PostgresConfig config, String host, Consumer<String> onPayload, Runnable onClosed)
      throws SQLException {
    Connection ear = execute(connect(config, host), EXPIRE, LISTEN);
    try {
      WaitingListener listener = new WaitingListener(execute(connect(config, host), EXPIRE), ear);
      listener.thread.execute(() -> listener.hear(onPayload, onClosed));
      return listener;
    } catch (SQLException e) {
      close(ear);
      throw e;
    }
  }

  private void hear(Consumer<String> onPayload, Runnable onClosed) {
    try {
      while (true) {
        Deadline heartbeat = Deadline.after(Duration.ofMillis(HEARTBEAT_MILLIS));
        while (!heartbeat.hasPassed()) {
          for (PGNotification ring : await(ear, (int) heartbeat.remaining().toMillis() + 1)) {
            onPayload.accept(ring.getParameter());
          }
        }
        execute(ear, "SELECT");
      }
    } catch (SQLException lost) {
      // Nobody may hold the bell who cannot hear it.
      abort(bell);
      onClosed.run();
    }
  }

  private static PGNotification[] await(Connection connection, int millis) throws SQLException {
    return connection.unwrap(PGConnection.class).getNotifications(millis);
  }

  private static Connection connect(PostgresConfig config, String host) throws SQLException {
    return Objects.requireNonNull(
        new Driver()
            .connect(
                "jdbc:postgresql://" + address(config, host),
                ListenerSettings.forOfficialDriver(config)));
  }

  private static void abort(Connection connection) {
    try {
      connection.abort(Runnable::run);
    } catch (SQLException alreadyBroken) {
      // The server releases the locks when it notices.
    }
  }

  @Override
  public void close() {
    super.close();
    abort(ear);
    Threads.finish(thread);
  }
}
