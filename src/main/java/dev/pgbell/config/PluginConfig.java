package dev.pgbell.config;

import static java.util.Objects.requireNonNullElse;

import dev.pgbell.support.Json;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * One entry under the top-level {@code plugins}: how this process provides a name.
 *
 * @param use the plugin's own name
 * @param jar where it is, unless it is on the class path
 */
public record PluginConfig(String use, @Nullable Path jar, ObjectNode settings) {
  /** For a plugin on the class path that needs no settings. */
  public static PluginConfig of(String name) {
    return new PluginConfig(name, null, Json.object());
  }

  static PluginConfig read(Text name, Value value) {
    Map<String, Value> given = new HashMap<>();
    value.entries().forEach((key, entry) -> given.put(key.value(), entry));
    Section section = new Section(name.value(), value.place(), given);
    return new PluginConfig(
        requireNonNullElse(section.text("use"), name).value(),
        section.get("jar").map(Value::path).orElse(null),
        value.jsonObject().remove(List.of("use", "jar")));
  }

  /** Leaves out the settings, which may hold secrets. */
  @Override
  public String toString() {
    return use;
  }
}
