package dev.pgbell.postgres;

import dev.pgbell.spi.PgbellException;
import java.sql.Connection;
import java.sql.SQLException;
import org.postgresql.PGConnection;

/** How one of the application's connections was set when pgbell took it. */
record Loan(boolean autoCommit, int networkTimeout) {
  private static final int NETWORK_TIMEOUT_MILLIS = 60_000;

  /** Sets the connection as those of pgbell's own pool are, or else closes it. */
  static Loan take(Connection connection) throws SQLException {
    try {
      if (!connection.isWrapperFor(PGConnection.class)) {
        throw new PgbellException(
            "The DataSource must use the official PostgreSQL driver, org.postgresql:postgresql.");
      }
      Loan loan = new Loan(connection.getAutoCommit(), connection.getNetworkTimeout());
      connection.setAutoCommit(true);
      connection.setNetworkTimeout(Runnable::run, NETWORK_TIMEOUT_MILLIS);
      return loan;
    } catch (SQLException | PgbellException e) {
      try (connection) {
        throw e;
      }
    }
  }

  void restore(Connection connection) throws SQLException {
    connection.setAutoCommit(autoCommit);
    connection.setNetworkTimeout(Runnable::run, networkTimeout);
  }
}
