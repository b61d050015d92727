package dev.pgbell.testing;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/**
 * SQL in one call. Without parameters the text may hold several statements, and {@code ?} is an
 * operator. A failure is unchecked, with the {@link SQLException} as its cause.
 */
public abstract class Sql {
  interface Work<I, O> {
    O apply(I input) throws SQLException;
  }

  Sql() {}

  abstract <T> T withConnection(Work<Connection, T> work);

  /** Returns the number of rows that the first statement changed. */
  public int execute(String sql, Object... parameters) {
    return run(sql, parameters, Statement::getUpdateCount);
  }

  /** Each row as column name to value. */
  public List<Map<String, Object>> rows(String sql, Object... parameters) {
    return query(
        sql,
        parameters,
        row -> {
          Map<String, Object> values = new LinkedHashMap<>();
          for (int column = 1; column <= row.getMetaData().getColumnCount(); column++) {
            values.put(row.getMetaData().getColumnLabel(column), row.getObject(column));
          }
          return values;
        });
  }

  /** The first column of each row, as text. */
  public List<String> column(String sql, Object... parameters) {
    return query(sql, parameters, row -> row.getString(1));
  }

  /** The first column of the only row. */
  public String text(String sql, Object... parameters) {
    List<String> values = column(sql, parameters);
    if (values.size() != 1) {
      throw new AssertionError("Expected one row but got " + values.size() + " from: " + sql);
    }
    return values.get(0);
  }

  public long number(String sql, Object... parameters) {
    return Long.parseLong(text(sql, parameters));
  }

  /** Rows of (id, JSON), in the shape of {@link Search#documents}. */
  public Map<String, JsonNode> documents(String sql, Object... parameters) {
    Map<String, JsonNode> documents = new TreeMap<>();
    for (var document :
        query(sql, parameters, row -> Map.entry(row.getString(1), Json.json(row.getString(2))))) {
      if (documents.put(document.getKey(), document.getValue()) != null) {
        throw new AssertionError("Two rows have the id " + document.getKey() + " in: " + sql);
      }
    }
    return documents;
  }

  private <T> List<T> query(String sql, Object[] parameters, Work<ResultSet, T> reader) {
    return run(
        sql,
        parameters,
        statement -> {
          List<T> values = new ArrayList<>();
          try (ResultSet rows = statement.getResultSet()) {
            while (rows.next()) {
              values.add(reader.apply(rows));
            }
          }
          return values;
        });
  }

  private <T> T run(String sql, Object[] parameters, Work<Statement, T> result) {
    return withConnection(connection -> {
      if (parameters.length == 0) {
        try (Statement statement = connection.createStatement()) {
          statement.setEscapeProcessing(false);
          statement.execute(sql);
          return result.apply(statement);
        }
      }
      try (PreparedStatement statement = connection.prepareStatement(sql)) {
        for (int i = 0; i < parameters.length; i++) {
          statement.setObject(i + 1, parameters[i]);
        }
        statement.execute();
        return result.apply(statement);
      }
    });
  }
}
