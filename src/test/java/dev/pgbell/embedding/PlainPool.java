package dev.pgbell.embedding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.PostgresAddress;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.postgresql.core.BaseConnection;

/** A pool of real connections that resets nothing, and so shows whatever a borrower changed. */
final class PlainPool implements AutoCloseable {
  private static final String STATE =
      """
      SELECT (SELECT string_agg(name || '=' || setting, ' ' ORDER BY name) FROM pg_settings
              WHERE name NOT LIKE 'plpgsql.%')
        || (SELECT count(*) FROM pg_locks WHERE pid = pg_backend_pid() AND locktype = 'advisory')
        || (SELECT count(*) FROM pg_prepared_statements WHERE statement !~ '^(BEGIN|COMMIT|ROLLBACK)$')\
      """;

  private final PostgresAddress address;
  private final Map<Connection, String> found = new ConcurrentHashMap<>();
  private final Deque<Connection> idle = new ConcurrentLinkedDeque<>();

  PlainPool(PostgresAddress address) {
    this.address = address;
  }

  DataSource dataSource() {
    return proxy(DataSource.class, (self, method, arguments) -> lend());
  }

  void assertAllAreBackAndUnchanged() throws SQLException {
    assertThat(idle).isNotEmpty().containsExactlyInAnyOrderElementsOf(found.keySet());
    for (Connection connection : idle) {
      assertThat(stateOf(connection).split(" ", -1))
          .containsExactly(found.get(connection).split(" ", -1));
    }
  }

  private Connection lend() throws SQLException {
    Connection used = idle.poll();
    Connection connection = used == null ? open() : used;
    AtomicBoolean lent = new AtomicBoolean(true);
    return proxy(
        Connection.class,
        (self, method, arguments) -> {
          if (method.getName().equals("close")) {
            return lent.getAndSet(false) && idle.offerFirst(connection);
          }
          try {
            return method.invoke(connection, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        });
  }

  /** With settings that pgbell does not work under. */
  private Connection open() throws SQLException {
    Connection connection =
        DriverManager.getConnection(
            address.jdbcUrl() + "?options=-c%20default_transaction_isolation=repeatable%5C%20read",
            address.user(),
            address.password());
    connection.setAutoCommit(false);
    found.put(connection, stateOf(connection));
    return connection;
  }

  private static String stateOf(Connection connection) throws SQLException {
    String client =
        connection.getAutoCommit()
            + " "
            + connection.getNetworkTimeout()
            + " "
            + connection.unwrap(BaseConnection.class).getTransactionState();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(STATE)) {
      result.next();
      String server = result.getString(1);
      connection.rollback();
      return client + " " + server;
    }
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(
        Proxy.newProxyInstance(PlainPool.class.getClassLoader(), new Class<?>[] {type}, handler));
  }

  @Override
  public void close() throws SQLException {
    for (Connection connection : found.keySet()) {
      connection.close();
    }
  }
}
