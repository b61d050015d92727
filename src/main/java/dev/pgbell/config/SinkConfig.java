package dev.pgbell.config;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An index's {@code sink}, which is a table or one that the application gives. It is stored.
 *
 * @param given the name under which the application gives it
 */
public record SinkConfig(@Nullable String given, @Nullable TableConfig table) {
  static SinkConfig read(Section index) {
    Value sink = index.require("sink");
    if (!sink.isMap()) {
      return new SinkConfig(sink.newName().value(), null);
    }
    for (String key : List.of("routing", "pipeline", "mappings", "settings")) {
      if (index.get(key).isPresent()) {
        throw index.require(key).problem("\"" + key + "\" means nothing to a table. Remove it.");
      }
    }
    return new SinkConfig(null, TableConfig.read(sink));
  }

  /** What decides where the documents are, in words. Null is Elasticsearch. */
  public static String placeOf(@Nullable SinkConfig sink) {
    if (sink == null) {
      return "Elasticsearch";
    }
    TableConfig table = sink.table();
    return table == null
        ? "the sink \"" + sink.given() + "\""
        : "the table "
            + table.schema()
            + "."
            + table.name()
            + (table.database() == null ? "" : " in \"" + table.database() + "\"");
  }
}
