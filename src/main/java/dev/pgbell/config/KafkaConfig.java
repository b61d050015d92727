package dev.pgbell.config;

import java.io.IOException;
import java.io.StringReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Topics whose messages name documents.
 *
 * @param properties for the consumer, credentials included
 */
public record KafkaConfig(
    List<String> brokers,
    List<String> topics,
    @Nullable String group,
    Map<String, String> properties) {
  /** No message is lost only as long as pgbell decides these. */
  private static final Set<String> RESERVED =
      Set.of(
          "bootstrap.servers",
          "group.id",
          "enable.auto.commit",
          "auto.offset.reset",
          "key.deserializer",
          "value.deserializer");

  static KafkaConfig read(Value value) {
    Section section = Keys.KAFKA.in(value);
    Map<String, String> properties = new HashMap<>();
    section.get("properties_file").ifPresent(file -> properties.putAll(readProperties(file)));
    section
        .entries("properties")
        .forEach((name, setting) -> properties.put(name.value(), setting.unlessBlank().orElse("")));
    for (String name : properties.keySet()) {
      if (RESERVED.contains(name)) {
        throw value.problem("pgbell sets the Kafka property \"" + name + "\" itself. Remove it.");
      }
    }
    return new KafkaConfig(
        names(
            section.require("brokers"),
            "(?:[\\w.-]+|\\[[\\p{XDigit}:.]+]):\\d{1,5}",
            "Write each broker as host:port."),
        names(
            section.require("topic"),
            "[\\w.-]{1,249}",
            "Name each topic with up to 249 letters, digits, dots, hyphens and underscores."),
        section.get("group").flatMap(Value::unlessBlank).orElse(null),
        Map.copyOf(properties));
  }

  /** A list, or one value with commas in it, as an environment variable gives. */
  private static List<String> names(Value list, String form, String fix) {
    List<String> names =
        list.items().stream()
            .flatMap(item -> Stream.of(item.text().value().split(",", -1)))
            .map(String::strip)
            .toList();
    if (names.isEmpty() || !names.stream().allMatch(name -> name.matches(form))) {
      throw list.problem(fix);
    }
    return names;
  }

  private static Map<String, String> readProperties(Value file) {
    Properties properties = new Properties();
    try {
      properties.load(new StringReader(Section.readSecret(file)));
    } catch (IOException | IllegalArgumentException e) {
      throw file.problem(
          file.path() + " is not a Java properties file. Write a backslash in it as two.");
    }
    return properties.stringPropertyNames().stream()
        .collect(Collectors.toMap(name -> name, properties::getProperty));
  }

  /** Where the topics are, with no secret in it. */
  @Override
  public String toString() {
    return String.join(", ", topics) + " at " + String.join(",", brokers);
  }
}
