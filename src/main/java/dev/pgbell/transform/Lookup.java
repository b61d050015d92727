package dev.pgbell.transform;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.pgbell.spi.Document;
import dev.pgbell.spi.Transform;
import dev.pgbell.support.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Sets one field to a service's answer for the value of another. */
final class Lookup implements Transform, AutoCloseable {
  private static final int CACHE_BYTES = 64 << 20;

  private final String key;
  private final String into;
  private final Service service;
  private final Cache<String, Service.Answer> cache;

  Lookup(String key, String into, long cacheSize, Duration cacheFor, Service service) {
    this.key = key;
    this.into = into;
    this.service = service;
    // Each entry weighs at least its share, which bounds the number as well as the bytes.
    long share = Math.max(1, CACHE_BYTES / Math.max(1, cacheSize));
    this.cache =
        Caffeine.newBuilder()
            .maximumWeight(Math.min(CACHE_BYTES, share * cacheSize))
            .<String, Service.Answer>weigher((value, answer) ->
                (int) Math.max(share, (long) value.length() + answer.json().length))
            .expireAfterWrite(cacheFor)
            .executor(Runnable::run)
            .build();
  }

  @Override
  public void apply(List<Document> batch) throws InterruptedException {
    Map<String, List<Document>> byKey = new LinkedHashMap<>();
    for (Document document : batch) {
      JsonNode value = document.source().path(key);
      if (value.isMissingNode() || value.isContainer()) {
        document.reject("It has no field \"" + key + "\" with a single value to look up.");
      } else if (value.isNull() || value.asString().isEmpty()) {
        document.source().putNull(into);
      } else {
        byKey.computeIfAbsent(value.asString(), text -> new ArrayList<>()).add(document);
      }
    }
    Map<String, Service.Answer> answers = new HashMap<>(cache.getAllPresent(byKey.keySet()));
    service.ask(
        byKey.keySet().stream().filter(value -> !answers.containsKey(value)).toList(),
        (value, answer) -> {
          answers.put(value, answer);
          if (answer.refusal() == null) {
            cache.put(value, answer);
          }
        });
    answers.forEach((value, answer) ->
        requireNonNull(byKey.get(value)).forEach(document -> fill(document, answer)));
  }

  private void fill(Document document, Service.Answer answer) {
    if (answer.refusal() == null) {
      document.source().set(into, Json.parse(answer.json()));
    } else {
      document.reject(answer.refusal());
    }
  }

  @Override
  public boolean drifts() {
    return true;
  }

  @Override
  public void close() throws IOException {
    service.close();
  }
}
