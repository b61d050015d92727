package dev.pgbell.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Json;
import dev.pgbell.testing.Scratch;
import dev.pgbell.testing.Unchecked;
import dev.pgbell.testing.Waiting;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** A client for the HTTP server that a test is about to start on a free port. */
record Endpoints(int port) {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  Endpoints() {
    this(Scratch.freePort());
  }

  URI url(String path) {
    return URI.create("http://127.0.0.1:" + port + path);
  }

  HttpResponse<String> get(String path) {
    return send("GET", path, "");
  }

  HttpResponse<String> send(String method, String path, String body) {
    HttpRequest request =
        HttpRequest.newBuilder(url(path))
            .timeout(Duration.ofMinutes(1))
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .build();
    return Unchecked.get(() -> CLIENT.send(request, HttpResponse.BodyHandlers.ofString()));
  }

  void awaitHealth(int status, String words) {
    Waiting.await()
        .ignoreExceptions()
        .untilAsserted(() -> {
          HttpResponse<String> health = get("/health");
          assertThat(health.body()).contains(words);
          assertThat(health.statusCode()).isEqualTo(status);
        });
  }

  /** Each sample by its name and labels, as they are printed. */
  Map<String, Double> metrics() {
    return get("/metrics")
        .body()
        .lines()
        .filter(line -> line.startsWith("pgbell_"))
        .map(line -> line.split(" ", 2))
        .collect(Collectors.toMap(parts -> parts[0], parts -> Double.valueOf(parts[1])));
  }

  JsonNode page() {
    return Json.json(get("/page.json").body());
  }
}
