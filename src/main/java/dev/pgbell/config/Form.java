package dev.pgbell.config;

import java.util.List;
import java.util.Map;

/** What a key's value may look like, in the words of JSON Schema. */
record Form(Map<String, Object> schema) {
  private static final String VARIABLE = "\\$\\{";

  static final Form TEXT = of("type", List.of("string", "number", "boolean"));
  static final Form TEXT_OR_BLANK = TEXT.or(of("type", "null"));
  static final Form FLAG = of("type", "boolean").or(matching("^(true|false|yes|no|on|off)$"));
  static final Form COUNT =
      new Form(Map.of("type", "integer", "minimum", 1)).or(matching("^[1-9]\\d*$"));
  static final Form DURATION = matching("^[1-9]\\d* ?(ms|s|m|h|d)$");
  static final Form ANY_MAP = of("type", List.of("object", "null"));

  /** A section of {@link Keys}, which is given by name so that sections can hold themselves. */
  static Form section(String name) {
    return of("$ref", "#/definitions/" + name);
  }

  Form or(Form other) {
    return of("anyOf", List.of(schema, other.schema));
  }

  Form orList() {
    return or(new Form(Map.of("type", "array", "items", schema)));
  }

  /** A map from names that the user chooses to such values. */
  Form byName() {
    return new Form(Map.of("type", List.of("object", "null"), "additionalProperties", schema));
  }

  private static Form matching(String pattern) {
    return new Form(Map.of("type", "string", "pattern", pattern + "|" + VARIABLE));
  }

  private static Form of(String keyword, Object value) {
    return new Form(Map.of(keyword, value));
  }
}
