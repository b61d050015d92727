package dev.pgbell.postgres;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All quoting. Whatever users named or wrote reaches generated SQL through here. */
public final class Sql {
  private Sql() {}

  public static String identifier(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  public static String qualified(String qualifier, String name) {
    return identifier(qualifier) + "." + identifier(name);
  }

  /** Means the same whatever {@code standard_conforming_strings} is. */
  public static String literal(String text) {
    String quoted = "'" + text.replace("'", "''") + "'";
    return text.indexOf('\\') < 0 ? quoted : "E" + quoted.replace("\\", "\\\\");
  }

  public static String literalOrNull(@Nullable String text) {
    return text == null ? "NULL" : literal(text);
  }

  /** An array literal, to be cast to the type of its elements. */
  public static String array(Collection<String> values) {
    return literal(arrayText(values));
  }

  /** The same as a parameter. */
  public static String arrayText(Collection<String> values) {
    StringBuilder array = new StringBuilder("{");
    for (String value : values) {
      array
          .append(array.length() == 1 ? "\"" : ",\"")
          .append(value.replace("\\", "\\\\").replace("\"", "\\\""))
          .append('"');
    }
    return array.append('}').toString();
  }

  /** A function body, between dollar quotes that it does not contain. */
  public static String body(String code) {
    String tag = "$body$";
    for (int attempt = 1; (code + "$").contains(tag); attempt++) {
      tag = "$body" + attempt + "$";
    }
    return tag + code + tag;
  }

  /** An expression that a user wrote, made safe to stand inside a larger one. */
  public static String snippet(String expression) {
    return "(" + clause(expression) + ")";
  }

  /** A piece of SQL that a user wrote, which may end in a comment. */
  public static String clause(String text) {
    return text.contains("--") ? text.strip() + "\n" : text.strip();
  }

  /** Indents generated lines. Line breaks inside quotes belong to a value, and are left alone. */
  public static String indent(String sql) {
    return "  " + sql.replace(BREAK, BREAK + "  ");
  }

  /** Turns the marks between generated lines into line breaks. */
  public static String finish(String sql) {
    return sql.replace(BREAK, "\n");
  }

  /** Joins generated lines, leaving out empty ones. The result needs {@link #finish}. */
  public static String lines(String... lines) {
    return lines(List.of(lines));
  }

  public static String lines(List<String> lines) {
    return lines.stream().filter(line -> !line.isEmpty()).collect(joining(BREAK));
  }

  /** Generated lines with commas between them. The result needs {@link #finish}. */
  public static String commaLines(List<String> lines) {
    return String.join("," + BREAK, lines);
  }

  /** No SQL text can hold this character, so it marks the line breaks that are ours. */
  private static final String BREAK = "\0";
}
