package dev.pgbell.postgres;

import static java.util.Objects.requireNonNull;

import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The current row of a result, read by column name. */
public final class Row {
  private final ResultSet result;

  Row(ResultSet result) {
    this.result = result;
  }

  public String text(String column) throws SQLException {
    return requireNonNull(result.getString(column), column);
  }

  public @Nullable String textOrNull(String column) throws SQLException {
    return result.getString(column);
  }

  /** A text column as UTF-8, without decoding it. */
  public byte @Nullable [] bytes(String column) throws SQLException {
    return result.getBytes(column);
  }

  public long number(String column) throws SQLException {
    return result.getLong(column);
  }

  public @Nullable Long numberOrNull(String column) throws SQLException {
    long number = result.getLong(column);
    return result.wasNull() ? null : number;
  }

  public int integer(String column) throws SQLException {
    return result.getInt(column);
  }

  public boolean flag(String column) throws SQLException {
    return result.getBoolean(column);
  }

  public Instant instant(String column) throws SQLException {
    return result.getObject(column, OffsetDateTime.class).toInstant();
  }

  /** A number of seconds. */
  public Duration duration(String column) throws SQLException {
    return Duration.ofNanos((long) (result.getDouble(column) * 1e9));
  }

  /** A text array with no nulls in it. A null array is empty. */
  public List<String> texts(String column) throws SQLException {
    Array array = result.getArray(column);
    return array == null ? List.of() : List.of((String[]) array.getArray());
  }

  /** A text array that may hold nulls. A null array is empty. */
  public List<@Nullable String> textsWithNulls(String column) throws SQLException {
    Array array = result.getArray(column);
    return array == null
        ? new ArrayList<>()
        : Arrays.<@Nullable String>asList((String[]) array.getArray());
  }

  /** Makes a value of each row. */
  @FunctionalInterface
  public interface Reader<T> {
    T read(Row row) throws SQLException;
  }
}
