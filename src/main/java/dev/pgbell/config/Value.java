package dev.pgbell.config;

import dev.pgbell.support.Json;
import dev.pgbell.support.Lists;
import dev.pgbell.support.Words;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** One YAML node, read as whatever its key calls for. */
final class Value {
  /**
   * Aliases can make a small file endless, so what is visited is limited as well as what is read.
   */
  private static final int MAX_VISITS = 1_000_000;

  private static final int MAX_DEPTH = 100;

  private static final Pattern VARIABLE = Pattern.compile("\\$(\\$)?\\{(\\w+)(?::-([^}]*))?}");
  private static final Pattern JSON_LITERAL =
      Pattern.compile("true|false|-?(0|[1-9]\\d*)(\\.\\d+)?");

  record Origin(Path file, Map<String, String> environment, AtomicInteger visits) {}

  private final String key;
  private final Node node;
  private final int depth;
  private final Origin origin;

  Value(String key, Node node, int depth, Origin origin) {
    this.key = key;
    this.node = node;
    this.depth = depth;
    this.origin = origin;
    if (depth > MAX_DEPTH || origin.visits().incrementAndGet() > MAX_VISITS) {
      throw problem(
          "The file expands past "
              + MAX_DEPTH
              + " levels or "
              + Words.count(MAX_VISITS, "value")
              + ". Look for an alias that repeats itself.");
    }
  }

  Place place() {
    return isInCode()
        ? Place.COMMAND_LINE
        : new Place(origin.file().toString(), node.getStartMark().getLine() + 1);
  }

  InvalidInputException problem(String message) {
    return new Text(node instanceof ScalarNode scalar ? scalar.getValue() : "", place())
        .problem(message);
  }

  boolean isMap() {
    return node instanceof MappingNode;
  }

  Text text() {
    String text = expanded();
    if (text.isBlank()) {
      throw expected("a value");
    }
    return new Text(text, place());
  }

  /** As {@link #text}, where a bare {@code null} would be taken for a name or for SQL. */
  Text present() {
    if (isNull() && !expanded().isEmpty()) {
      throw expected("a value. Remove the line to leave it unset, or quote a name that is null");
    }
    return text();
  }

  /** The name of something that pgbell is to add, which users may mistake for a switch. */
  Text newName() {
    if (node.getTag().equals(Tag.BOOL)) {
      throw expected("a name, not a switch. Remove the line to turn it off");
    }
    return present();
  }

  /** A file name, relative to the configuration file. */
  Path path() {
    return isInCode() ? Path.of(text().value()) : origin.file().resolveSibling(text().value());
  }

  boolean flag() {
    return switch (text().value().toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw expected("true or false");
    };
  }

  int positiveNumber() {
    String text = text().value();
    if (!text.matches("[1-9]\\d{0,8}")) {
      throw expected("a whole number above 0");
    }
    return Integer.parseInt(text);
  }

  Duration duration() {
    return Durations.parse(text().value()).orElseThrow(() -> expected(Durations.FORM));
  }

  /** The items of a list. A lone value counts as a list of one. */
  List<Value> items() {
    return node instanceof SequenceNode list
        ? Lists.map(list.getValue(), item -> child(key, item))
        : List.of(this);
  }

  /** The entries of a map, in the file's order. */
  Map<Text, Value> entries() {
    if (isNull()) {
      return Map.of(); // As when every entry is commented out.
    }
    if (!(node instanceof MappingNode map)) {
      throw expected("\"key: value\" entries");
    }
    Map<String, Map.Entry<Text, Value>> entries = new LinkedHashMap<>();
    Set<String> written = new HashSet<>();
    for (NodeTuple tuple : map.getValue()) {
      if (tuple.getKeyNode().getTag().equals(Tag.MERGE)) {
        for (Value merged : child(key, tuple.getValueNode()).items()) {
          merged
              .entries()
              .forEach((name, value) -> entries.putIfAbsent(name.value(), Map.entry(name, value)));
        }
        continue;
      }
      Text name = child(key, tuple.getKeyNode()).text();
      if (!written.add(name.value())) {
        throw name.problem("\"" + name.value() + "\" appears twice under " + key + ". Keep one.");
      }
      entries.put(
          name.value(), Map.entry(name, child("\"" + name.value() + "\"", tuple.getValueNode())));
    }
    Map<Text, Value> byName = new LinkedHashMap<>();
    entries.values().forEach(entry -> byName.put(entry.getKey(), entry.getValue()));
    return Collections.unmodifiableMap(byName);
  }

  /** A map that may hold only the given keys. */
  Section section(String... known) {
    Map<String, Value> values = new HashMap<>();
    Problems problems = new Problems();
    entries()
        .forEach((name, value) -> {
          if (!List.of(known).contains(name.value())) {
            String shown = Words.withoutValue(name.value());
            problems.add(
                name.problem(
                    "Unknown key \""
                        + shown
                        + "\" under "
                        + key
                        + ". "
                        + Words.suggest(shown, List.of(known))));
          }
          values.put(name.value(), value);
        });
    problems.throwIfAny();
    return new Section(key, place(), values);
  }

  /** A map that is passed on to the sink as JSON. */
  ObjectNode jsonObject() {
    ObjectNode object = Json.object();
    entries().forEach((name, value) -> object.set(name.value(), value.json()));
    return object;
  }

  private JsonNode json() {
    if (!(node instanceof ScalarNode scalar)) {
      return isMap()
          ? jsonObject()
          : Json.MAPPER.createArrayNode().addAll(Lists.map(items(), Value::json));
    }
    if (isNull()) {
      return JsonNodeFactory.instance.nullNode();
    }
    String text = expanded();
    String lower = text.toLowerCase(Locale.ROOT);
    return scalar.isPlain() && JSON_LITERAL.matcher(lower).matches()
        ? Json.parse(lower, JsonNode.class)
        : JsonNodeFactory.instance.stringNode(text);
  }

  private String expanded() {
    if (!(node instanceof ScalarNode scalar)) {
      throw expected("a single value. Put quotes around one that starts with { or [");
    }
    if (!node.getTag().startsWith(Tag.PREFIX)) {
      throw expected("quotes around a value that starts with !");
    }
    if (isInCode()) {
      return scalar.getValue();
    }
    return VARIABLE
        .matcher(scalar.getValue())
        .replaceAll(match ->
            Matcher.quoteReplacement(
                match.group(1) != null
                    ? match.group().substring(1)
                    : variable(match.group(2), match.group(3))));
  }

  private String variable(String name, @Nullable String fallback) {
    String value = origin.environment().get(name);
    if (fallback != null && (value == null || value.isEmpty())) {
      return fallback;
    }
    if (value == null) {
      throw problem(
          "The environment variable "
              + name
              + " is not set. Set it, or give a default: ${"
              + name
              + ":-value}.");
    }
    return value;
  }

  /** The text of a key that may be left blank, as {@code ${PREFIX:-}} does. */
  Optional<String> unlessBlank() {
    return Optional.of(expanded()).filter(text -> !text.isBlank() && !isNull());
  }

  private boolean isInCode() {
    return node.getStartMark() == null;
  }

  private boolean isNull() {
    return node.getTag().equals(Tag.NULL);
  }

  private Value child(String childKey, Node child) {
    return new Value(childKey, child, depth + 1, origin);
  }

  private InvalidInputException expected(String what) {
    return problem("Under " + key + ", pgbell expects " + what + ".");
  }
}
