package dev.pgbell.documents;

import static dev.pgbell.documents.Schema.pick;

import dev.pgbell.documents.Schema.Pointer;
import dev.pgbell.documents.Schema.Table;
import dev.pgbell.testing.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * A random index over a {@link Schema}, and its oracle. Each choice adds a key to the configuration
 * and a step to a function over raw rows, so the documents are computed here with no SQL.
 */
final class Definition {
  /** A raw row, and the link row through which it was reached. */
  private record Row(Map<String, Object> values, Map<String, Object> link) {
    Object get(String column) {
      return values.get(column);
    }

    List<Object> get(List<String> columns) {
      return columns.stream().map(values::get).toList();
    }
  }

  /** The rows that an embed reaches from a parent row. */
  private record Way(Table table, boolean many, Function<Row, Stream<Row>> rows) {}

  private final Schema schema;
  private final Random random;
  private final Map<String, Object> config = new LinkedHashMap<>();
  private final Map<Table, List<Row>> data = new HashMap<>();
  private final Table root;
  private final Predicate<Row> filter;
  private final Map<String, Function<Row, Object>> fields;
  private int names;

  Definition(Schema schema, Random random, boolean rowVersion) {
    this.schema = schema;
    this.random = random;
    root = pick(random, schema.tables());
    config.put("table", root.name());
    filter = condition(config, "where", root);
    fields = object(config, root, rowVersion ? 0 : 3);
    if (rowVersion) {
      config.put("version", "row_version");
      fields.put("row_version", row -> row.get("row_version"));
    } else if (oneIn(2) && !schema.to(root).isEmpty()) {
      addSubquery(pick(random, schema.to(root)));
    }
    if (oneIn(3)) {
      config.put("routing", "score");
      config.put("settings", Map.of("number_of_shards", 2));
    }
  }

  /** JSON, which is YAML too. */
  String yaml() {
    return Json.write(config);
  }

  Map<String, JsonNode> documents(Function<Table, List<Map<String, Object>>> rawRows) {
    schema
        .tables()
        .forEach(table ->
            data.put(
                table,
                rawRows.apply(table).stream().map(values -> new Row(values, Map.of())).toList()));
    return data.get(root).stream()
        .filter(filter)
        .collect(
            Collectors.toMap(
                row ->
                    row.get(root.key()).stream()
                        .map(String::valueOf)
                        .collect(Collectors.joining(":")),
                row -> Json.json(Json.write(render(fields, row)))));
  }

  private static Map<String, Object> render(Map<String, Function<Row, Object>> fields, Row row) {
    Map<String, Object> object = new HashMap<>();
    fields.forEach((name, value) -> object.put(name, value.apply(row)));
    return object;
  }

  private Map<String, Function<Row, Object>> object(
      Map<String, Object> keys, Table table, int depth) {
    Map<String, Function<Row, Object>> members = new HashMap<>();
    List<Map<String, String>> columns = new ArrayList<>();
    for (String column : List.of("label", pick(random, List.of("id", "score", "flag")))) {
      String name = newName();
      columns.add(Map.of(name, column));
      members.put(name, row -> row.get(column));
    }
    keys.put("columns", columns);
    if (oneIn(4)) {
      String name = newName();
      keys.put("fields", Map.of(name, Map.of("sql", table.name() + ".note || '!'")));
      members.put(name, row -> row.get("note") == null ? null : row.get("note") + "!");
    }
    Map<String, Object> embeds = new LinkedHashMap<>();
    for (int left = depth == 3 ? 2 + random.nextInt(2) : random.nextInt(depth + 1);
        left > 0;
        left--) {
      Map<String, Object> embed = new LinkedHashMap<>();
      String name = newName();
      embeds.put(name, embed);
      members.putAll(embed(embed, name, table, depth - 1));
    }
    if (!embeds.isEmpty()) {
      keys.put("embed", embeds);
    }
    return members;
  }

  /** The members that an embed adds to its parent. */
  private Map<String, Function<Row, Object>> embed(
      Map<String, Object> keys, String name, Table parent, int depth) {
    Way way = way(keys, parent);
    keys.put("table", way.table().name());
    Predicate<Row> when = condition(keys, "when", parent);
    Predicate<Row> where = condition(keys, "where", way.table());
    // Sorting is stable, so ancestors stay in the order in which they come.
    Comparator<Row> order = keys.containsKey("recursive") ? (_, _) -> 0 : order(keys, way);
    boolean flatten = oneIn(5);
    int limit = !way.many() ? 1 : flatten ? 1 : oneIn(4) ? 2 : Integer.MAX_VALUE;
    if (way.many() && limit < Integer.MAX_VALUE) {
      keys.put("limit", limit);
    }
    Function<Row, Stream<Row>> rows =
        row ->
            way.rows()
                .apply(row)
                .filter(where)
                .filter(any -> when.test(row))
                .sorted(order)
                .limit(limit);

    if (!flatten && oneIn(5)) {
      keys.put("aggregate", "sum(" + way.table().name() + ".score)");
      return Map.of(
          name,
          row ->
              rows.apply(row)
                  .map(each -> (Integer) each.get("score"))
                  .filter(Objects::nonNull)
                  .reduce(Integer::sum)
                  .orElse(null));
    }
    if (!flatten && oneIn(4)) {
      keys.put("value", "label");
      return Map.of(name, oneOrAll(way.many(), rows, row -> row.get("label")));
    }
    Map<String, Function<Row, Object>> members = object(keys, way.table(), depth);
    if (keys.get("through") instanceof Map<?, ?> link && oneIn(2)) {
      String linked = newName();
      keys.put(
          "through",
          Map.of(
              "table",
              link.get("table"),
              "join",
              link.get("join"),
              "columns",
              List.of(Map.of(linked, "score"))));
      members.put(linked, row -> row.link().get("score"));
    }
    if (flatten) {
      keys.put("flatten", true);
      members.replaceAll((member, value) -> oneOrAll(false, rows, value));
      return members;
    }
    keys.put("nested", way.many() && oneIn(3));
    return Map.of(name, oneOrAll(way.many(), rows, row -> render(members, row)));
  }

  private static Function<Row, Object> oneOrAll(
      boolean many, Function<Row, Stream<Row>> rows, Function<Row, Object> value) {
    return row ->
        many
            ? rows.apply(row).map(value).toList()
            : rows.apply(row).findFirst().map(value).orElse(null);
  }

  private Way way(Map<String, Object> keys, Table parent) {
    if (schema.to(parent).isEmpty() || oneIn(3)) {
      Pointer up = pick(random, schema.from(parent));
      keys.put("join", join(up.columns(), up.to().key()));
      if (up.to().equals(parent) && oneIn(2)) {
        keys.put("recursive", true);
        return new Way(parent, true, row -> ancestors(up, row).stream());
      }
      return new Way(up.to(), false, row -> target(up, row));
    }
    Pointer down = pick(random, schema.to(parent));
    Pointer onward = pick(random, schema.from(down.from()));
    if (onward.equals(down) || oneIn(3)) {
      keys.put("join", join(parent.key(), down.columns()));
      return new Way(down.from(), true, row -> referrers(down, row));
    }
    keys.put(
        "through", Map.of("table", down.from().name(), "join", join(parent.key(), down.columns())));
    keys.put("join", join(onward.columns(), onward.to().key()));
    return new Way(
        onward.to(),
        true,
        row ->
            referrers(down, row)
                .sorted(byKey(down.from()))
                .flatMap(link ->
                    target(onward, link).map(found -> new Row(found.values(), link.values()))));
  }

  private Stream<Row> target(Pointer pointer, Row row) {
    return data.get(pointer.to()).stream()
        .filter(other -> other.get(pointer.to().key()).equals(row.get(pointer.columns())));
  }

  private Stream<Row> referrers(Pointer pointer, Row row) {
    return data.get(pointer.from()).stream()
        .filter(other -> other.get(pointer.columns()).equals(row.get(pointer.to().key())));
  }

  private List<Row> ancestors(Pointer pointer, Row row) {
    List<Row> chain = new ArrayList<>();
    for (Optional<Row> next = target(pointer, row).findFirst();
        next.isPresent() && !chain.contains(next.get());
        next = target(pointer, next.get()).findFirst()) {
      chain.add(0, next.get());
    }
    return chain;
  }

  private Comparator<Row> order(Map<String, Object> keys, Way way) {
    if (!way.many() || oneIn(2)) {
      return byKey(way.table());
    }
    boolean descending = oneIn(2);
    keys.put("order_by", descending ? way.table().name() + ".score DESC" : "score");
    ToIntFunction<Row> nullIsHighest =
        row -> (Integer) Objects.requireNonNullElse(row.get("score"), Integer.MAX_VALUE);
    Comparator<Row> byScore = Comparator.comparingInt(nullIsHighest);
    return (descending ? byScore.reversed() : byScore).thenComparing(byKey(way.table()));
  }

  /** Ids have one digit, so their text sorts as they do. */
  private static Comparator<Row> byKey(Table table) {
    return Comparator.comparing(row -> row.get(table.key()).toString());
  }

  private Predicate<Row> condition(Map<String, Object> keys, String key, Table table) {
    if (!oneIn(3)) {
      return row -> true;
    }
    if (oneIn(2)) {
      keys.put(key, table.name() + ".flag");
      return row -> (Boolean) row.get("flag");
    }
    keys.put(key, table.name() + ".score > 1");
    return row -> row.get("score") instanceof Integer score && score > 1;
  }

  /** Gives the root a field that reads another table, unless it has a computed field. */
  private void addSubquery(Pointer pointer) {
    if (config.containsKey("fields")) {
      return;
    }
    String sql =
        "(SELECT count(*) FROM %s AS other WHERE other.flag AND (other.%s) = (%s.%s))"
            .formatted(
                pointer.from().name(),
                String.join(", other.", pointer.columns()),
                root.name(),
                String.join(", " + root.name() + ".", root.key()));
    config.put("fields", Map.of("flagged", Map.of("sql", sql)));
    config.put(
        "watch",
        List.of(
            Map.of("table", pointer.from().name(), "join", join(root.key(), pointer.columns()))));
    fields.put(
        "flagged",
        row -> referrers(pointer, row).filter(other -> (Boolean) other.get("flag")).count());
  }

  private static Map<String, String> join(List<String> parent, List<String> embedded) {
    return IntStream.range(0, parent.size())
        .boxed()
        .collect(Collectors.toMap(parent::get, embedded::get));
  }

  private String newName() {
    return "f" + names++;
  }

  private boolean oneIn(int chances) {
    return random.nextInt(chances) == 0;
  }
}
