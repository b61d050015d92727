package dev.pgbell.config;

import dev.pgbell.support.Json;
import java.util.Map;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/** One entry under "plugins" in an index. It is stored, and so holds no secret. */
public record Step(String plugin, ObjectNode options) {
  private static final Pattern SECRET =
      Pattern.compile(
          "(?i)(password|passwd|secret|token|api[_-]?key|authorization|credentials?)(\":|=)|://[^/\"]*@");

  static Step read(Value value) {
    if (!value.isMap()) {
      return new Step(value.present().value(), Json.object());
    }
    Map<Text, Value> entries = value.entries();
    if (entries.size() != 1) {
      throw value.problem(
          "Under \"plugins\", list each as \"- name\" or \"- name: {option: value}\".");
    }
    Map.Entry<Text, Value> entry = entries.entrySet().iterator().next();
    Step step = new Step(entry.getKey().value(), entry.getValue().jsonObject());
    if (SECRET.matcher(step.options().toString()).find()) {
      throw value.problem(
          "An option of \""
              + step.plugin()
              + "\" looks like a secret, and options are stored in the database. Move it to the top-level \"plugins\", which is not.");
    }
    return step;
  }
}
