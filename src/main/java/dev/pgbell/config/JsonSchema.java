package dev.pgbell.config;

import dev.pgbell.support.Json;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.SerializationFeature;

/** The JSON Schema of the configuration file, for editors. */
public final class JsonSchema {
  private JsonSchema() {}

  public static String text() {
    Map<String, Object> schema = new HashMap<>(of(Keys.FILE));
    schema.put("$schema", "http://json-schema.org/draft-07/schema#");
    schema.put("title", "pgbell.yml");
    schema.put(
        "definitions",
        Stream.of(Keys.values())
            .filter(section -> section != Keys.FILE)
            .collect(
                Collectors.toMap(
                    section -> section.name().toLowerCase(Locale.ROOT), JsonSchema::of)));
    return Json.MAPPER
        .writerWithDefaultPrettyPrinter()
        .with(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
        .writeValueAsString(schema);
  }

  private static Map<String, Object> of(Keys section) {
    return Map.of(
        "type",
        "object",
        "additionalProperties",
        false,
        "required",
        section.keys.stream().filter(Keys.Key::required).map(Keys.Key::name).toList(),
        "properties",
        section.keys.stream().collect(Collectors.toMap(Keys.Key::name, JsonSchema::of)));
  }

  private static Map<String, Object> of(Keys.Key key) {
    Map<String, Object> schema = new HashMap<>(key.form().schema());
    schema.put("description", key.description());
    return schema;
  }
}
