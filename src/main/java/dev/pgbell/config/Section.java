package dev.pgbell.config;

import dev.pgbell.support.Lists;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A map whose keys are known to be spelled right. */
record Section(String name, Place place, Map<String, Value> values) {
  Optional<Value> get(String key) {
    return Optional.ofNullable(values.get(key));
  }

  Value require(String key) {
    return get(key)
        .orElseThrow(() -> place.problem("\"" + key + "\" is missing under " + name + ". Add it."));
  }

  @Nullable Text text(String key) {
    return get(key).map(Value::present).orElse(null);
  }

  @Nullable Text newName(String key) {
    return get(key).map(Value::newName).orElse(null);
  }

  List<Text> texts(String key) {
    return Lists.map(items(key), Value::text);
  }

  List<Value> items(String key) {
    return get(key).map(Value::items).orElse(List.of());
  }

  Map<Text, Value> entries(String key) {
    return get(key).map(Value::entries).orElse(Map.of());
  }

  boolean flag(String key) {
    return get(key).map(Value::flag).orElse(false);
  }

  /** A value that is given in place, or in the file that {@code key_file} names. */
  Optional<String> secret(String key) {
    refuseTogether(key, key + "_file");
    return get(key + "_file")
        .map(Section::readSecret)
        .or(() -> get(key).flatMap(Value::unlessBlank));
  }

  /** Refuses {@code key} beside any of the others. */
  void refuseTogether(String key, String... others) {
    for (String other : others) {
      if (values.containsKey(key) && values.containsKey(other)) {
        throw require(other)
            .problem(
                "\""
                    + key
                    + "\" and \""
                    + other
                    + "\" do not go together under "
                    + name
                    + ". Keep one.");
      }
    }
  }

  static String readSecret(Value file) {
    try {
      return TextFiles.read(file.path()).replaceFirst("\\R+\\z", "");
    } catch (InvalidInputException e) {
      throw file.problem(e.problems().getFirst());
    }
  }
}
