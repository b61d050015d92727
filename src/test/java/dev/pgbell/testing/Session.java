package dev.pgbell.testing;

import java.io.StringReader;
import java.sql.Connection;
import org.postgresql.PGConnection;

/** One connection, for transactions, locks and {@code SET}. Closing it rolls back. */
public final class Session extends Sql implements AutoCloseable {
  private final Connection connection;

  Session(Connection connection) {
    this.connection = connection;
  }

  public Connection connection() {
    return connection;
  }

  /** The server process, as in {@code pg_stat_activity}. Answers while a statement is blocked. */
  public int pid() {
    return withConnection(c -> c.unwrap(PGConnection.class).getBackendPID());
  }

  /** Runs {@code COPY … FROM STDIN}, and returns the number of rows. */
  public long copy(String sql, String data) {
    return Unchecked.get(() ->
        connection.unwrap(PGConnection.class).getCopyAPI().copyIn(sql, new StringReader(data)));
  }

  /** From now on statements wait for {@link #commit}. */
  public Session begin() {
    Unchecked.run(() -> connection.setAutoCommit(false));
    return this;
  }

  public void commit() {
    Unchecked.run(connection::commit);
  }

  public void rollback() {
    Unchecked.run(connection::rollback);
  }

  @Override
  public void close() {
    // Unlike close(), this does not queue behind a statement that another thread is blocked in.
    Unchecked.run(() -> connection.abort(Runnable::run));
  }

  @Override
  <T> T withConnection(Work<Connection, T> work) {
    return Unchecked.get(() -> work.apply(connection));
  }
}
