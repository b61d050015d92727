package dev.pgbell.postgres;

import dev.pgbell.spi.PgbellException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.postgresql.PGConnection;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;

/** How one of the application's connections was set when pgbell took it. */
record Loan(boolean autoCommit, int networkTimeout, int prepareThreshold) {
  private static final int NETWORK_TIMEOUT_MILLIS = 60_000;

  /** Sets the connection as those of pgbell's own pool are, or else closes it. */
  static Loan take(Connection connection) throws SQLException {
    try {
      if (!connection.isWrapperFor(PGConnection.class)) {
        throw new PgbellException(
            "The DataSource must use the official PostgreSQL driver, org.postgresql:postgresql.");
      }
      // Turning auto-commit on would commit it.
      if (!connection.getAutoCommit() && hasWritten(connection)) {
        throw new PgbellException(
            "The DataSource handed out a connection inside the application's transaction. Give pgbell a plain pool.");
      }
      PGConnection driver = connection.unwrap(PGConnection.class);
      Loan loan =
          new Loan(
              connection.getAutoCommit(),
              connection.getNetworkTimeout(),
              driver.getPrepareThreshold());
      // A named statement would stay on the connection.
      driver.setPrepareThreshold(0);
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
    connection.unwrap(PGConnection.class).setPrepareThreshold(prepareThreshold);
    connection.setNetworkTimeout(Runnable::run, networkTimeout);
  }

  private static boolean hasWritten(Connection connection) throws SQLException {
    if (connection.unwrap(BaseConnection.class).getTransactionState() == TransactionState.IDLE) {
      return false;
    }
    try (Statement statement = connection.createStatement();
        ResultSet result =
            statement.executeQuery("SELECT pg_current_xact_id_if_assigned() IS NOT NULL")) {
      return result.next() && result.getBoolean(1);
    }
  }
}
