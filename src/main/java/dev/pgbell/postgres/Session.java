package dev.pgbell.postgres;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.PGConnection;
import org.postgresql.PGStatement;
import org.postgresql.core.BaseConnection;

/** A borrowed connection. Closing it rolls back whatever was not committed. */
public final class Session implements AutoCloseable {
  private final Connection connection;
  private final @Nullable Loan loan;
  private final Database database;
  private final List<Deferred<?>> deferred = new ArrayList<>();
  private boolean inTransaction;

  private record Deferred<T>(
      String sql, Row.Reader<T> reader, List<@Nullable Object> parameters, List<T> rows) {
    void read(Statement statement, boolean hasRows) throws SQLException {
      rows.addAll(rowsOf(statement, hasRows, reader));
    }
  }

  Session(Database database, Connection connection, @Nullable Loan loan) {
    this.loan = loan;
    this.database = database;
    this.connection = connection;
  }

  /** Runs a fixed query. A collection is bound as a text array. */
  public <T> List<T> query(String sql, Row.Reader<T> reader, @Nullable Object... parameters) {
    try (PreparedStatement statement = prepare(sql, parameters)) {
      return rowsOf(statement, executeWithDeferred(statement), reader);
    } catch (SQLException e) {
      throw DatabaseException.of(e);
    }
  }

  /**
   * As {@link #query}, for one that runs all the time and whose best plan never changes. The server
   * keeps that plan, unless the connection is the application's or a pooler's.
   */
  public <T> List<T> often(String sql, Row.Reader<T> reader, @Nullable Object... parameters) {
    try {
      boolean keep =
          loan == null
              && database.directConnections().include(connection.unwrap(PGConnection.class), this);
      try (PreparedStatement statement = prepare(sql, parameters)) {
        statement.unwrap(PGStatement.class).setPrepareThreshold(keep ? 1 : 0);
        return rowsOf(statement, executeWithDeferred(statement), reader);
      }
    } catch (SQLException e) {
      throw DatabaseException.of(e);
    }
  }

  /** As {@link #query}, sent ahead of the next fixed statement, which saves a round trip. */
  public <T> Supplier<List<T>> defer(
      String sql, Row.Reader<T> reader, @Nullable Object... parameters) {
    Deferred<T> query =
        new Deferred<>(sql, reader, Arrays.<@Nullable Object>asList(parameters), new ArrayList<>());
    deferred.add(query);
    return () -> {
      sendDeferred();
      return query.rows();
    };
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
      executeWithDeferred(statement);
      return statement.getUpdateCount();
    } catch (SQLException e) {
      throw DatabaseException.of(e);
    }
  }

  /** Runs generated SQL as it stands: a {@code ?} in it is an operator, not a parameter. */
  public <T> List<T> generated(String sql, Row.Reader<T> reader) {
    sendDeferred();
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
    return takeBack(sql, guarded -> generated(guarded, reader));
  }

  /** As {@link #peek}, by way of {@link #often}. */
  public <T> List<T> peekOften(String sql, Row.Reader<T> reader, List<String> parameters) {
    sendDeferred();
    return takeBack(sql, guarded -> often(guarded, reader, parameters.toArray()));
  }

  private <T> List<T> takeBack(String sql, Function<String, List<T>> run) {
    String undo = "ROLLBACK TO SAVEPOINT peek; RELEASE SAVEPOINT peek";
    try {
      return run.apply("SAVEPOINT peek;\n" + sql + ";\n" + undo);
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

  /** Every host of the URL that it was opened with, as {@code host:port}. */
  public List<String> addresses() {
    try {
      Properties url =
          Objects.requireNonNull(
              Driver.parseURL(
                  connection.unwrap(BaseConnection.class).getMetaData().getURL(), null));
      String[] hosts = url.getProperty("PGHOST").toLowerCase(Locale.ROOT).split(",", -1);
      String[] ports = url.getProperty("PGPORT").split(",", -1);
      return IntStream.range(0, hosts.length).mapToObj(i -> hosts[i] + ":" + ports[i]).toList();
    } catch (SQLException e) {
      throw DatabaseException.of(e);
    }
  }

  /** This transaction, for a library that wants connections of its own. It cannot end it early. */
  public DataSource lend() {
    sendDeferred();
    return LentTransaction.of(connection);
  }

  void begin(String settings) {
    try {
      connection.setAutoCommit(false);
    } catch (SQLException e) {
      throw DatabaseException.of(e);
    }
    inTransaction = true;
    var _ = defer(settings, row -> true);
  }

  public void commit() {
    sendDeferred();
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

  private void sendDeferred() {
    if (!deferred.isEmpty()) {
      update("SELECT");
    }
  }

  private PreparedStatement prepare(String sql, @Nullable Object... parameters)
      throws SQLException {
    StringBuilder text = new StringBuilder();
    List<@Nullable Object> values = new ArrayList<>();
    for (Deferred<?> query : deferred) {
      text.append(query.sql()).append(";\n");
      values.addAll(query.parameters());
    }
    values.addAll(Arrays.<@Nullable Object>asList(parameters));
    PreparedStatement statement = connection.prepareStatement(text.append(sql).toString());
    for (int i = 0; i < values.size(); i++) {
      statement.setObject(
          i + 1,
          values.get(i) instanceof Collection<?> items
              ? connection.createArrayOf("text", items.toArray())
              : values.get(i));
    }
    return statement;
  }

  /** Moves past the results of the deferred queries, and returns whether the next has rows. */
  private boolean executeWithDeferred(PreparedStatement statement) throws SQLException {
    List<Deferred<?>> sent = List.copyOf(deferred);
    deferred.clear();
    boolean hasRows = statement.execute();
    for (Deferred<?> query : sent) {
      query.read(statement, hasRows);
      hasRows = statement.getMoreResults();
    }
    return hasRows;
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
