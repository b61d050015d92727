package dev.pgbell.benchmark;

import dev.pgbell.testing.Database;
import dev.pgbell.testing.Session;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.concurrent.ThreadLocalRandom;

/** A connection that runs one prepared statement, at little cost to the cores that are measured. */
final class Client implements AutoCloseable {
  private final Session session;
  private final PreparedStatement statement;
  private final int ids;

  /** The statement's parameter is an id from 1 to {@code ids}. */
  Client(Database db, String sql, int ids) throws SQLException {
    this.session = db.address().connect();
    this.statement = session.connection().prepareStatement(sql);
    this.ids = ids;
  }

  /** Returns how many rows it changed. */
  int commit() throws SQLException {
    statement.setLong(1, 1 + ThreadLocalRandom.current().nextInt(ids));
    return statement.executeUpdate();
  }

  @Override
  public void close() {
    session.close();
  }
}
