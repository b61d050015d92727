package dev.pgbell;

import dev.pgbell.config.Config;
import dev.pgbell.config.InCode;
import dev.pgbell.config.InvalidInputException;
import dev.pgbell.postgres.Database;
import dev.pgbell.spi.Sink;
import dev.pgbell.spi.Transform;
import dev.pgbell.transform.Plugins;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import javax.sql.DataSource;
import org.elasticsearch.client.RestClient;
import org.jspecify.annotations.Nullable;

/**
 * Gathers what a {@link Pgbell} needs, from a file, from code, or from both. Whatever is handed to
 * it stays the application's, and is never closed.
 */
public final class PgbellBuilder {
  private final Map<String, Map<String, Object>> sections = new LinkedHashMap<>();
  private final Map<String, Transform> transforms = new HashMap<>();
  private final Map<String, Sink> sinks = new HashMap<>();
  private Map<String, String> environment = System.getenv();
  private @Nullable Path file;
  private @Nullable DataSource dataSource;
  private @Nullable RestClient searchClient;

  PgbellBuilder() {}

  /** Reads a configuration file. The other methods add to it. */
  public PgbellBuilder file(Path path) {
    file = path;
    return this;
  }

  /** Where the file's variables come from, in place of the process's environment. */
  public PgbellBuilder environment(Map<String, String> variables) {
    environment = Map.copyOf(variables);
    return this;
  }

  /** Connects to PostgreSQL at a {@code postgres://} or {@code jdbc:postgresql://} URL. */
  public PgbellBuilder postgres(String url) {
    return put("postgres", "url", url);
  }

  /**
   * Borrows connections of the official driver, up to 20 at a time, and returns them as they were.
   * A gateway then polls for changes, unless it also has a URL to listen on.
   */
  public PgbellBuilder dataSource(DataSource source) {
    dataSource = source;
    return this;
  }

  /** Connects to Elasticsearch or OpenSearch at this URL. */
  public PgbellBuilder elasticsearch(String url) {
    return put("elasticsearch", "url", url);
  }

  /** Sends requests through the application's client, with its nodes, credentials and time-outs. */
  public PgbellBuilder elasticsearch(RestClient client) {
    searchClient = client;
    return this;
  }

  /** Goes before the name of every index in Elasticsearch. */
  public PgbellBuilder prefix(String prefix) {
    return put("elasticsearch", "prefix", prefix);
  }

  /** Adds an index. */
  public PgbellBuilder index(String name, Definition definition) {
    return put("indexes", name, definition.keys());
  }

  /** Provides a transform to the indexes that name it. */
  public PgbellBuilder transform(String name, Transform transform) {
    transforms.put(name, transform);
    return this;
  }

  /** Gives a plugin its settings, as an entry under the file's top-level {@code plugins} does. */
  public PgbellBuilder plugin(String name, Map<String, ?> settings) {
    return put("plugins", name, settings);
  }

  /** Provides a sink to the indexes that name it. */
  public PgbellBuilder sink(String name, Sink sink) {
    sinks.put(name, sink);
    return this;
  }

  /**
   * Checks the configuration. Connections are made when they are first needed.
   *
   * @throws PgbellException with every problem that was found
   */
  public Pgbell build() {
    Config config =
        Config.read(
            file, environment, new InCode(sections, dataSource != null, searchClient != null));
    Database database = new Database(config.postgres(), dataSource);
    return new Pgbell(
        new Operations(
            config,
            database,
            new Sinks(config, database, searchClient, Map.copyOf(sinks)),
            new Plugins(config.extensions().plugins(), Map.copyOf(transforms))));
  }

  private PgbellBuilder put(String section, String key, Object value) {
    if (sections.computeIfAbsent(section, name -> new LinkedHashMap<>()).putIfAbsent(key, value)
        != null) {
      throw new InvalidInputException(
          "\"" + key + "\" is given twice under \"" + section + "\". Keep one.");
    }
    return this;
  }
}
