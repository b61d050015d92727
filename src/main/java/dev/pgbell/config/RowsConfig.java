package dev.pgbell.config;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an index or an embed takes from its table.
 *
 * @param columns field name to column, or null for every column
 * @param fields field name to SQL
 */
public record RowsConfig(
    Text table,
    @Nullable Map<Text, Text> columns,
    List<Text> exclude,
    Map<Text, Text> fields,
    @Nullable Text where,
    List<EmbedConfig> embeds) {

  static RowsConfig read(Section section, int depth) {
    section.refuseTogether("columns", "exclude");
    Map<Text, Text> fields = new LinkedHashMap<>();
    section
        .entries("fields")
        .forEach((name, field) -> fields.put(name, Keys.FIELD.in(field).require("sql").text()));
    List<EmbedConfig> embeds = new ArrayList<>();
    section
        .entries("embed")
        .forEach((name, embed) -> embeds.add(EmbedConfig.read(name, embed, depth + 1)));
    return new RowsConfig(
        section.require("table").text(),
        section.get("columns").map(RowsConfig::readColumns).orElse(null),
        section.texts("exclude"),
        fields,
        section.text("where"),
        embeds);
  }

  static Map<Text, Text> readColumns(Value list) {
    Map<Text, Text> columns = new LinkedHashMap<>();
    for (Value item : list.items()) {
      Map<Text, Value> named = item.isMap() ? item.entries() : Map.of(item.text(), item);
      named.forEach((name, column) -> {
        if (columns.put(name, column.text()) != null) {
          throw name.problem("\"" + name.value() + "\" is listed twice. Keep one.");
        }
      });
    }
    return columns;
  }
}
