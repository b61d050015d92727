package dev.pgbell;

import dev.pgbell.config.Config;
import dev.pgbell.config.InvalidInputException;
import dev.pgbell.config.SearchConfig;
import dev.pgbell.config.SinkConfig;
import dev.pgbell.config.TableConfig;
import dev.pgbell.plan.Plan;
import dev.pgbell.postgres.Database;
import dev.pgbell.sink.elasticsearch.ElasticsearchSink;
import dev.pgbell.sink.table.Columns;
import dev.pgbell.sink.table.TableSink;
import dev.pgbell.spi.Sink;
import java.util.HashMap;
import java.util.Map;
import org.elasticsearch.client.RestClient;
import org.jspecify.annotations.Nullable;

/** Finds the sink that a plan names. Closing it closes those that it made. */
final class Sinks implements AutoCloseable {
  private final Database source;
  private final @Nullable Sink search;
  private final Map<String, Database> databases = new HashMap<>();
  private final Map<String, Sink> given;

  Sinks(Config config, Database source, @Nullable RestClient client, Map<String, Sink> given) {
    SearchConfig cluster = config.elasticsearch();
    this.source = source;
    this.search = cluster == null ? null : new ElasticsearchSink(cluster, client);
    this.given = given;
    config
        .extensions()
        .databases()
        .forEach((name, other) -> databases.put(name, new Database(other)));
  }

  Sink of(Plan plan) {
    SinkConfig sink = plan.sink();
    if (sink == null) {
      return require(search, "It needs Elasticsearch. Add \"elasticsearch\" to the configuration.");
    }
    TableConfig table = sink.table();
    if (table == null) {
      return require(
          given.get(sink.given()),
          "It needs the sink \""
              + sink.given()
              + "\", which an application gives to Pgbell.builder(). For a table, write \"sink: {table: NAME}\".");
    }
    Database database =
        table.database() == null
            ? source
            : require(
                databases.get(table.database()),
                "It needs the database \"" + table.database() + "\". Add it under \"databases\".");
    return new TableSink(
        database,
        table.database() != null,
        table.schema(),
        index -> table.name(),
        Columns.of(plan, table));
  }

  private static <T> T require(@Nullable T part, String otherwise) {
    if (part == null) {
      throw new InvalidInputException(otherwise);
    }
    return part;
  }

  @Override
  public void close() {
    try (search) {
      databases.values().forEach(Database::close);
    }
  }
}
