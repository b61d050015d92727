package dev.pgbell.demo;

import dev.pgbell.testing.Database;
import dev.pgbell.testing.Search;
import dev.pgbell.testing.Session;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.StringJoiner;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * Runs the SQL and searches that are typed, because the demo's PostgreSQL comes without {@code
 * psql}.
 */
final class Prompt {
  private final Session session;
  private final Search search;

  Prompt(Database database, Search search) {
    this.search = search;
    this.session = database.session();
  }

  void readUntilInputEnds() throws IOException {
    BufferedReader input =
        new BufferedReader(new InputStreamReader(System.in, Charset.defaultCharset()));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      String typed = line.strip();
      if (typed.matches("GET +/[^/].*")) {
        get(typed.substring("GET".length()).strip());
      } else if (!typed.isEmpty()) {
        run(typed);
      }
    }
  }

  private void get(String path) {
    try {
      Search.Response answer = search.request("GET", path.replace(" ", "%20").replace("\"", "%22"));
      JsonNode hits =
          answer.body().startsWith("{")
              ? answer.json().at("/hits/hits")
              : MissingNode.getInstance();
      System.out.println(hits.isArray() ? "Found: " + hits.size() : answer.body());
      hits.forEach(hit -> System.out.println("  " + hit.get("_source")));
    } catch (IllegalArgumentException notAUrl) {
      System.out.println(notAUrl.getMessage());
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
