package dev.pgbell;

import dev.pgbell.support.Lists;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * An index or an embed, defined in code. Each method sets the key of the same name in the
 * configuration file, and {@link #set} reaches the others. It is immutable, and is checked by the
 * same rules as the file.
 *
 * <pre>{@code
 * Definition.table("shop.product")
 *     .columns("id", "name", "price")
 *     .embed("brand", Definition.table("shop.brand").columns("name"))
 * }</pre>
 */
public final class Definition {
  private final Map<String, Object> keys;

  private Definition(Map<String, Object> keys) {
    this.keys = keys;
  }

  /** Takes its rows from a table or a view, spelled as in SQL. */
  public static Definition table(String table) {
    return new Definition(Map.of("table", table));
  }

  /** Takes only these columns. */
  public Definition columns(String... columns) {
    return set("columns", List.of(columns));
  }

  /** Takes only the rows that meet an SQL condition. */
  public Definition where(String condition) {
    return set("where", condition);
  }

  /** Orders changes by a column of this name, which migrating adds to the table. */
  public Definition version(String column) {
    return set("version", column);
  }

  /** Adds a field that an SQL expression computes. */
  public Definition field(String name, String sql) {
    return addEntry("fields", name, Map.of("sql", sql));
  }

  /** Adds the related rows of another table as a field. */
  public Definition embed(String name, Definition rows) {
    return addEntry("embed", name, rows.keys);
  }

  /** Passes documents through the transform or the plugin of this name, after any earlier ones. */
  public Definition transform(String name) {
    return transform(name, Map.of());
  }

  /** As {@link #transform(String)}, with options, which are stored with the definition. */
  public Definition transform(String name, Map<String, ?> options) {
    List<Object> steps = new ArrayList<>();
    if (keys.get("plugins") instanceof List<?> earlier) {
      steps.addAll(earlier);
    }
    steps.add(Map.of(name, sorted(options)));
    return set("plugins", steps);
  }

  /** Keeps the documents in the sink that {@link PgbellBuilder#sink} was given under this name. */
  public Definition sink(String name) {
    return set("sink", name);
  }

  /** Keeps the documents in a table, with one column for each field. */
  public Definition sinkTable(String table) {
    return set("sink", Map.of("table", table));
  }

  /** Sets any key of the file to text, a number, a boolean, or a list or a map of those. */
  public Definition set(String key, Object value) {
    return with(key, sorted(value));
  }

  Map<String, Object> keys() {
    return keys;
  }

  private Definition addEntry(String key, String name, Object value) {
    Map<Object, Object> entries = new LinkedHashMap<>();
    if (keys.get(key) instanceof Map<?, ?> earlier) {
      entries.putAll(earlier);
    }
    entries.put(name, value);
    return with(key, entries);
  }

  private Definition with(String key, Object value) {
    Map<String, Object> changed = new LinkedHashMap<>(keys);
    changed.put(key, value);
    return new Definition(changed);
  }

  /** {@code Map.of} has another order in each JVM, which would make it another definition. */
  private static Object sorted(Object value) {
    if (value instanceof List<?> items) {
      return Lists.map(items, Definition::sorted);
    }
    if (!(value instanceof Map<?, ?> entries)) {
      return value;
    }
    Map<String, Object> copy =
        entries instanceof LinkedHashMap ? new LinkedHashMap<>() : new TreeMap<>();
    entries.forEach((name, entry) -> copy.put(String.valueOf(name), sorted(entry)));
    return copy;
  }
}
