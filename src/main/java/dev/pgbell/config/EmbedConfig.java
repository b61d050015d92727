package dev.pgbell.config;

import dev.pgbell.support.Lists;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One entry under {@code embed} or {@code watch}, as it was written.
 *
 * @param join parent column to embedded column; empty when a foreign key is to give the join
 */
public record EmbedConfig(
    Text name,
    RowsConfig rows,
    Map<Text, Text> join,
    @Nullable Through through,
    @Nullable Text when,
    @Nullable Text value,
    @Nullable Text aggregate,
    List<Text> orderBy,
    @Nullable Integer limit,
    boolean flatten,
    boolean nested,
    boolean recursive) {

  public static final int MAX_DEPTH = 30;

  /** A link table: how the parent joins it, and which of its columns the objects carry. */
  public record Through(Text table, Map<Text, Text> join, Map<Text, Text> columns) {}

  static EmbedConfig read(Text name, Value value, int depth) {
    checkDepth(value, depth);
    Section section = Keys.EMBED.in(value);
    section.refuseTogether(
        "value", "aggregate", "columns", "exclude", "fields", "embed", "flatten", "nested");
    section.refuseTogether(
        "aggregate", "columns", "exclude", "fields", "embed", "flatten", "nested");
    return of(name, RowsConfig.read(section, depth), section);
  }

  /** A watch is an embed with no fields, and may nest under either word. */
  static EmbedConfig readWatch(Value value, int depth) {
    checkDepth(value, depth);
    Section section = Keys.WATCH.in(value);
    List<Value> below = Lists.concat(section.items("watch"), section.entries("embed").values());
    Text table = section.require("table").text();
    return of(
        table,
        new RowsConfig(
            table,
            Map.of(),
            List.of(),
            Map.of(),
            null,
            Lists.map(below, watch -> readWatch(watch, depth + 1))),
        section);
  }

  private static EmbedConfig of(Text name, RowsConfig rows, Section section) {
    return new EmbedConfig(
        name,
        rows,
        readJoin(section),
        section.get("through").map(EmbedConfig::readThrough).orElse(null),
        section.text("when"),
        section.text("value"),
        section.text("aggregate"),
        section.texts("order_by"),
        section.get("limit").map(Value::positiveNumber).orElse(null),
        section.flag("flatten"),
        section.flag("nested"),
        section.flag("recursive"));
  }

  private static Through readThrough(Value value) {
    if (!value.isMap()) {
      return new Through(value.text(), Map.of(), Map.of());
    }
    Section section = Keys.THROUGH.in(value);
    return new Through(
        section.require("table").text(),
        readJoin(section),
        section.get("columns").map(RowsConfig::readColumns).orElse(Map.of()));
  }

  private static Map<Text, Text> readJoin(Section section) {
    Map<Text, Text> join = new LinkedHashMap<>();
    section.entries("join").forEach((parent, embedded) -> join.put(parent, embedded.text()));
    return join;
  }

  private static void checkDepth(Value value, int depth) {
    if (depth > MAX_DEPTH) {
      throw value.problem(
          "Embeds nest more than "
              + MAX_DEPTH
              + " deep. For a chain of ancestors, use \"recursive: true\".");
    }
  }
}
