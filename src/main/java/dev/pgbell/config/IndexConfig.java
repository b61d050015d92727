package dev.pgbell.config;

import dev.pgbell.support.Json;
import dev.pgbell.support.Lists;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** One entry under {@code indexes}, as it was written. */
public record IndexConfig(
    String name,
    RowsConfig rows,
    List<Text> key,
    @Nullable Text version,
    @Nullable Text id,
    @Nullable Text routing,
    @Nullable Text pipeline,
    @Nullable Text indexedAt,
    @Nullable Duration verifyEvery,
    @Nullable PollConfig poll,
    @Nullable KafkaConfig kafka,
    List<EmbedConfig> watches,
    List<Step> plugins,
    @Nullable SinkConfig sink,
    ObjectNode mappings,
    ObjectNode settings) {

  static IndexConfig read(Text name, Value value) {
    checkName(name);
    if (name.value().matches(".*_\\d{6}(_write)?")) {
      throw name.problem(
          "\""
              + name.value()
              + "\" looks like the name of a generation. Choose one that does not end in six digits.");
    }
    Section section = Keys.INDEX.in(value);
    for (String joined : List.of("embed", "watch")) {
      if (section.get("version").isPresent() && section.get(joined).isPresent()) {
        throw section
            .require("version")
            .problem(
                "\"version\" does not go with \""
                    + joined
                    + "\": a change to another table does not touch this table's version column. Remove \"version\".");
      }
    }
    return new IndexConfig(
        name.value(),
        RowsConfig.read(section, 0),
        section.texts("key"),
        section.newName("version"),
        section.text("id"),
        section.text("routing"),
        section.text("pipeline"),
        section.newName("indexed_at"),
        section
            .get("verify")
            .map(verify -> Keys.VERIFY.in(verify).require("every").duration())
            .orElse(null),
        section.get("poll").map(PollConfig::read).orElse(null),
        section.get("kafka").map(KafkaConfig::read).orElse(null),
        Lists.map(section.items("watch"), watch -> EmbedConfig.readWatch(watch, 1)),
        Lists.map(section.items("plugins"), Step::read),
        section.get("sink").isPresent() ? SinkConfig.read(section) : null,
        section.get("mappings").map(Value::jsonObject).orElseGet(Json::object),
        section.get("settings").map(Value::jsonObject).orElseGet(Json::object));
  }

  static void checkName(Text name) {
    if (!name.value().matches("[a-z0-9][a-z0-9._-]{0,99}")) {
      throw name.problem(
          "\""
              + name.value()
              + "\" cannot name an index. Use up to 100 lower-case letters, digits, dots, hyphens and underscores, starting with a letter or digit.");
    }
  }
}
