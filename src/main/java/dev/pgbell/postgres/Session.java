package dev.pgbell.postgres;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A borrowed connection. Closing it rolls back whatever was not committed. */
public final class Session implements AutoCloseable {
  private final Connection connection;
  private final @Nullable Loan loan;
  private final Database database;
  private boolean inTransaction;

  Session(Database database, Connection connection, @Nullable Loan loan) {
    this.loan = loan;
    this.database = database;
    this.connection = connection;
  }

  /** Runs a fixed query. A collection is bound as a text array. */
  public <T> List<T> query(String sql, Row.Reader<T> reader, @Nullable Object... parameters) {
    try (PreparedStatement statement = prepare(sql, parameters)) {
      return rowsOf(statement, statement.execute(), reader);
    } catch (SQLException e) {
      throw DatabaseException.of(e);
    }
  }

  public <T> Optional<T> first(String sql, Row.Reader<T> reader, @Nullable Object... parameters) {
    return query(sql, reader, parameters).stream().findFirst();
  }

  public <T> T one(String sql, Row.Reader<T> reader, @Nullable Object... parameters) {
    return first(sql, reader, parameters).orElseThrow();
  }

  /** The answer of a query with one row and one boolean column named {@code yes}. */
  public boolean ask(String sql, @Nullable Object... parameters) {
    return one(sql, row -> row.flag("yes"), parameters);
  }

  /** Runs a fixed statement, and returns how many rows it changed. */
  public int update(String sql, @Nullable Object... parameters) {
    try (PreparedStatement statement = prepare(sql, parameters)) {
      statement.execute();
      return statement.getUpdateCount();
    } catch (SQLException e) {
      throw DatabaseException.of(e);
    }
  }

  /** Runs generated SQL as it stands: a {@code ?} in it is an operator, not a parameter. */
  public <T> List<T> generated(String sql, Row.Reader<T> reader) {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      return rowsOf(statement, statement.execute(sql), reader);
    } catch (SQLException e) {
      throw DatabaseException.of(e);
    }
  }

  public void execute(String sql) {
    generated(sql, row -> true);
  }

  /**
   * Runs generated SQL and takes it back. The transaction outlives an error in it, and keeps no
   * lock on the tables that it read.
   */
  public <T> List<T> peek(String sql, Row.Reader<T> reader) {
    String undo = "ROLLBACK TO SAVEPOINT peek; RELEASE SAVEPOINT peek";
    try {
      return generated("SAVEPOINT peek;\n" + sql + ";\n" + undo, reader);
    } catch (DatabaseException e) {
      try {
        execute(undo);
      } catch (DatabaseException lost) {
        e.addSuppressed(lost);
      }
      throw e;
    }
  }

  /** As {@link #peek}, in a new transaction on another connection. */
  public <T> List<T> peekAfresh(String sql, Row.Reader<T> reader) {
    return database.transaction(fresh -> fresh.peek(sql, reader));
  }

  /** Lifts the network time-out, for statements that take as long as a table is large. */
  public void allowSlowStatements() {
    try {
      connection.setNetworkTimeout(Runnable::run, (int) Duration.ofHours(1).toMillis());
    } catch (SQLException e) {
      throw DatabaseException.of(e);
    }
  }

  /** This transaction, for a library that wants connections of its own. It cannot end it early. */
  public DataSource lend() {
    return LentTransaction.of(connection);
  }

  void begin(String settings) {
    try {
      connection.setAutoCommit(false);
    } catch (SQLException e) {
      throw DatabaseException.of(e);
    }
    inTransaction = true;
    execute(settings);
  }

  public void commit() {
    try {
      connection.commit();
      inTransaction = false;
    } catch (SQLException e) {
      throw DatabaseException.of(e);
    }
  }

  @Override
  public void close() {
    try (connection) {
      if (inTransaction && !connection.isClosed()) {
        connection.rollback();
      }
      if (loan != null && !connection.isClosed()) {
        loan.restore(connection);
      }
    } catch (SQLException e) {
      throw DatabaseException.of(e);
    }
  }

  private PreparedStatement prepare(String sql, @Nullable Object... parameters)
      throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);

    for (int i = 0; i < parameters.length; i++) {
      statement.setObject(
          i + 1,
          parameters[i] instanceof Collection<?> values
              ? connection.createArrayOf("text", values.toArray())
              : parameters[i]);
    }
    return statement;
  }

  /** The rows of the first statement that returns any. */
  private static <T> List<T> rowsOf(Statement statement, boolean firstHasRows, Row.Reader<T> reader)
      throws SQLException {
    List<T> rows = new ArrayList<>();
    for (boolean hasRows = firstHasRows; !hasRows; hasRows = statement.getMoreResults()) {
      if (statement.getUpdateCount() == -1) {
        return rows;
      }
    }
    try (ResultSet result = statement.getResultSet()) {
      Row row = new Row(result);
      while (result.next()) {
        rows.add(reader.read(row));
      }
    }
    return rows;
  }
}
