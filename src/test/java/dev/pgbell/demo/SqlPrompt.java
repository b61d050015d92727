package dev.pgbell.demo;

import dev.pgbell.testing.Database;
import dev.pgbell.testing.Session;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.StringJoiner;

/** Runs the SQL that is typed, because the demo's PostgreSQL comes without {@code psql}. */
final class SqlPrompt {
  private final Session session;

  SqlPrompt(Database database) {
    this.session = database.session();
  }

  void readUntilInputEnds() throws IOException {
    BufferedReader input =
        new BufferedReader(new InputStreamReader(System.in, Charset.defaultCharset()));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      if (!line.isBlank()) {
        run(line);
      }
    }
  }

  private void run(String sql) {
    try (Statement statement = session.connection().createStatement()) {
      if (statement.execute(sql)) {
        print(statement.getResultSet());
      } else {
        System.out.println("Rows changed: " + statement.getUpdateCount());
      }
    } catch (SQLException e) {
      System.out.println(e.getMessage());
    }
  }

  private static void print(ResultSet rows) throws SQLException {
    while (rows.next()) {
      StringJoiner line = new StringJoiner(" | ");
      for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
        line.add(rows.getString(column));
      }
      System.out.println(line);
    }
  }
}
