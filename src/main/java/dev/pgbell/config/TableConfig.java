package dev.pgbell.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgbell.support.Lists;
import dev.pgbell.support.Words;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A table that keeps an index's documents.
 *
 * @param database a name under "databases", or null for the one that is being read
 * @param columns the types of fields that transforms add, or that are to have another
 * @param indexes the columns of each B-tree index
 */
public record TableConfig(
    String schema,
    String name,
    @Nullable String database,
    SortedMap<String, String> columns,
    List<List<String>> indexes) {

  /** PostgreSQL's 63 bytes, less the number of a generation. */
  private static final int LONGEST_NAME = 56;

  /** Types that give back what was put in, which {@code verify} depends on. */
  private static final List<String> TYPES =
      List.of(
          "text",
          "boolean",
          "smallint",
          "integer",
          "bigint",
          "numeric",
          "uuid",
          "date",
          "timestamptz",
          "jsonb");

  private static final String PART = "([\\p{L}_][\\p{L}\\d_$]*+|\"(?:[^\"]|\"\")++\")";
  private static final Pattern NAME = Pattern.compile("(?:" + PART + "\\.)?" + PART);

  static TableConfig read(Value value) {
    Section section = Keys.SINK.in(value);
    Text table = section.require("table").present();
    Matcher parts = NAME.matcher(table.value());
    if (!parts.matches() || unquote(parts.group(2)).getBytes(UTF_8).length > LONGEST_NAME) {
      throw table.problem(
          "Under \"sink\", name the table as in SQL, such as reports.product_flat, in up to "
              + LONGEST_NAME
              + " bytes.");
    }
    SortedMap<String, String> columns = new TreeMap<>();
    section
        .entries("columns")
        .forEach((name, type) -> columns.put(name.value(), type(type.text())));
    return new TableConfig(
        parts.group(1) == null ? "public" : unquote(parts.group(1)),
        unquote(parts.group(2)),
        section.get("database").map(name -> name.present().value()).orElse(null),
        columns,
        Lists.map(
            section.items("indexes"),
            index -> Lists.map(index.items(), column -> column.text().value())));
  }

  private static String type(Text type) {
    if (!TYPES.contains(type.value().replaceFirst("\\[]$", ""))) {
      throw type.problem(
          "A column cannot have the type \""
              + type.value()
              + "\". "
              + Words.suggest(type.value(), TYPES));
    }
    return type.value();
  }

  private static String unquote(String part) {
    return part.startsWith("\"")
        ? part.substring(1, part.length() - 1).replace("\"\"", "\"")
        : part.toLowerCase(Locale.ROOT);
  }
}
