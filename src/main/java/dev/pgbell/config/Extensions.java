package dev.pgbell.config;

import java.util.HashMap;
import java.util.Map;

/** What this process has for the names that definitions use. None of it is stored. */
public record Extensions(Map<String, PluginConfig> plugins, Map<String, PostgresConfig> databases) {
  static Extensions read(Section top) {
    Map<String, PluginConfig> plugins = new HashMap<>();
    top.entries("plugins")
        .forEach((name, plugin) -> plugins.put(name.value(), PluginConfig.read(name, plugin)));
    Map<String, PostgresConfig> databases = new HashMap<>();
    // PGPASSWORD and its like are meant for the main database, and must not go to another.
    top.entries("databases")
        .forEach((name, database) ->
            databases.put(name.value(), PostgresConfig.read(database, Map.of())));
    return new Extensions(plugins, databases);
  }
}
