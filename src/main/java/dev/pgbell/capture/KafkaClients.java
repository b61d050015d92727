package dev.pgbell.capture;

import dev.pgbell.config.KafkaConfig;
import dev.pgbell.spi.PgbellException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** Opens consumers, and puts their failures in words that hold no secret. */
record KafkaClients(KafkaConfig config) {
  private static final Pattern SECRET =
      Pattern.compile("(?i)password|secret|jaas|\\.key$|user\\.info");

  KafkaConsumer<byte[], byte[]> open(@Nullable String group) {
    Map<String, Object> settings =
        new HashMap<>(
            Map.of(
                "max.poll.records", "10000",
                "fetch.max.bytes", String.valueOf(8 << 20),
                "default.api.timeout.ms", "15000",
                "allow.auto.create.topics", "false",
                "enable.metrics.push", "false"));
    settings.putAll(config.properties());
    settings.put("bootstrap.servers", config.brokers());
    settings.put("enable.auto.commit", "false");
    // A reset would skip lost messages without a word.
    settings.put("auto.offset.reset", "none");
    if (group != null) {
      settings.put("group.id", group);
    }
    return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  /** Keeps no cause, since the client quotes the settings that it cannot parse. */
  PgbellException explain(KafkaException failure) {
    Throwable cause = failure;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    // The client's words for a time-out differ each time, and would fill the log.
    String reason =
        failure instanceof RetriableException
            ? "no answer"
            : withoutSecrets(String.valueOf(cause.getMessage()));
    String fix =
        switch (failure) {
          case AuthenticationException _ ->
              "Check the credentials and certificates under \"properties\".";
          case AuthorizationException _ -> "Allow this user to read the topic and the group.";
          case RetriableException _ ->
              "Check \"brokers\" and security.protocol, and that Kafka is up.";
          default -> "Check \"brokers\" and \"properties\".";
        };
    return new PgbellException(
        "Cannot read " + config + ": " + reason.replaceFirst("\\.$", "") + ". " + fix);
  }

  private String withoutSecrets(String message) {
    List<String> words =
        config.properties().entrySet().stream()
            .filter(property -> SECRET.matcher(property.getKey()).find())
            .flatMap(property -> Stream.of(property.getValue().split("[^\\p{L}\\p{N}]+", -1)))
            .toList();
    return Pattern.compile("[\\p{L}\\p{N}]+")
        .matcher(message)
        .replaceAll(word -> words.contains(word.group()) ? "***" : word.group());
  }
}
