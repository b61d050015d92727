package dev.pgbell.deliver;

import com.impossibl.postgres.api.jdbc.PGConnection;
import com.impossibl.postgres.api.jdbc.PGNotificationListener;
import com.impossibl.postgres.jdbc.PGDriver;
import dev.pgbell.config.PostgresConfig;
import dev.pgbell.support.Threads;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Listens on pgjdbc-ng, which hands notifications over at once and needs only one connection. */
final class PushedListener extends Listener {
  private static final Logger LOG = LoggerFactory.getLogger(PushedListener.class);
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

  private PushedListener(Connection connection) {
    super(connection);
  }

  /** Empty where that driver cannot connect, or not as strictly as the pool. */
  static Optional<Listener> attempt(
      PostgresConfig config, String host, Consumer<String> onPayload, Runnable onClosed)
      throws InterruptedException {
    Optional<Properties> settings = ListenerSettings.forPgjdbcNg(config);
    if (settings.isEmpty()) {
      return Optional.empty();
    }
    try {
      PGConnection connection = connect("jdbc:pgsql://" + address(config, host), settings.get());
      // These run on the driver's I/O thread, where SQL would hang.
      connection.addNotificationListener(
          new PGNotificationListener() {
            @Override
            public void notification(int process, String channel, String payload) {
              onPayload.accept(payload);
            }

            @Override
            public void closed() {
              onClosed.run();
            }
          });
      return Optional.of(new PushedListener(execute(connection, EXPIRE, LISTEN)));
    } catch (SQLException | ExecutionException | TimeoutException e) {
      LOG.debug("pgjdbc-ng cannot listen, so the official driver does: {}", e.toString());
      return Optional.empty();
    }
  }

  /**
   * The driver has no time limit of its own for connecting, and leaves its socket open when it is
   * interrupted. So an attempt that nobody waits for runs to its end, and is then closed.
   */
  private static PGConnection connect(String url, Properties settings)
      throws InterruptedException, ExecutionException, TimeoutException {
    ExecutorService thread = Threads.pool("connect", 1);
    CompletableFuture<PGConnection> attempt =
        CompletableFuture.supplyAsync(
            () -> {
              try {
                return (PGConnection) new PGDriver().connect(url, settings);
              } catch (SQLException e) {
                throw new CompletionException(e);
              }
            },
            thread);
    try {
      return attempt.get(CONNECT_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
    } catch (InterruptedException | TimeoutException abandoned) {
      var _ = attempt.thenAccept(late -> close(late));
      throw abandoned;
    } finally {
      thread.shutdown();
    }
  }
}
