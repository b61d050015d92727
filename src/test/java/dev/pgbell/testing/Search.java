package dev.pgbell.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** The search server as one test sees it: index names are given without the test's prefix. */
public final class Search {
  static final HttpClient HTTP =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();

  private final URI url;
  private final String prefix;

  /** A stored document. {@code index} is the full name of the index that holds it. */
  public record Document(String index, long version, JsonNode source) {}

  /** An answer of any status. */
  public record Response(int status, String body) {
    public JsonNode json() {
      return Json.json(body);
    }

    /** The body, which must come with a 2xx status. */
    public JsonNode ok() {
      if (status / 100 != 2) {
        throw new AssertionError("The search server answered " + status + ": " + body);
      }
      return json();
    }
  }

  public Search(URI url, String prefix) {
    this.url = url;
    this.prefix = prefix;
  }

  public URI url() {
    return url;
  }

  public String prefix() {
    return prefix;
  }

  public boolean isOpenSearch() {
    return request("GET", "/_nodes/_local").ok().findValue("build_flavor") == null;
  }

  public Response request(String method, String path) {
    return request(method, path, "");
  }

  /** Any request. <code>{prefix}</code> in the path or the body stands for the test's prefix. */
  public Response request(String method, String path, String body) {
    return send(method, path, body.replace("{prefix}", prefix).getBytes(UTF_8));
  }

  /** Sends the body as it is. */
  public Response send(String method, String path, byte[] body) {
    HttpRequest request =
        HttpRequest.newBuilder(url.resolve(path.replace("{prefix}", prefix)))
            .method(method, BodyPublishers.ofByteArray(body))
            .header("Content-Type", "application/json")
            .timeout(Duration.ofMinutes(5))
            .build();
    HttpResponse<String> response =
        Unchecked.get(() -> HTTP.send(request, BodyHandlers.ofString()));
    return new Response(response.statusCode(), response.body());
  }

  /** A realtime GET, which needs no refresh. Empty too while the index is missing or starting. */
  public Optional<Document> get(String index, Object id) {
    String encodedId = URLEncoder.encode(id.toString(), UTF_8).replace("+", "%20");
    Response response = request("GET", "/{prefix}" + index + "/_doc/" + encodedId);
    if (response.status() == 404 || response.status() == 503) {
      return Optional.empty();
    }
    JsonNode found = response.ok();
    return Optional.of(
        new Document(
            found.get("_index").asString(), found.get("_version").asLong(), found.get("_source")));
  }

  /** The source from a realtime GET. Its absence is a failed assertion, which can be waited out. */
  public JsonNode source(String index, Object id) {
    return get(index, id)
        .orElseThrow(() -> new AssertionError(index + " has no document " + id))
        .source();
  }

  public void refresh(String index) {
    request("POST", "/{prefix}" + index + "/_refresh").ok();
  }

  /** Refreshes, then counts. */
  public long count(String index) {
    refresh(index);
    return request("GET", "/{prefix}" + index + "/_count").ok().get("count").asLong();
  }

  /** Refreshes, then reads every document as id to source. An id held twice is a failure. */
  public Map<String, JsonNode> documents(String index) {
    refresh(index);
    Map<String, JsonNode> documents = new TreeMap<>();
    JsonNode page =
        request("POST", "/{prefix}" + index + "/_search?scroll=1m&size=5000&sort=_doc").ok();
    while (!page.at("/hits/hits").isEmpty()) {
      for (JsonNode hit : page.at("/hits/hits")) {
        if (documents.put(hit.get("_id").asString(), hit.get("_source")) != null) {
          throw new AssertionError(index + " holds two documents with the id " + hit.get("_id"));
        }
      }
      page =
          request(
                  "POST",
                  "/_search/scroll",
                  Json.write(Map.of("scroll", "1m", "scroll_id", page.get("_scroll_id"))))
              .ok();
    }
    request("DELETE", "/_search/scroll", Json.write(Map.of("scroll_id", page.get("_scroll_id"))));
    return documents;
  }

  /** Every index of this test, sorted, without the prefix. */
  public List<String> indices() {
    return names(request("GET", "/{prefix}*/_alias?expand_wildcards=all").ok());
  }

  /** The indices that an alias points to, without the prefix. */
  public List<String> indicesBehind(String alias) {
    Response response = request("GET", "/_alias/{prefix}" + alias);
    return response.status() == 404 ? List.of() : names(response.ok());
  }

  public void deleteIndex(String index) {
    request("DELETE", "/{prefix}" + index).ok();
  }

  private List<String> names(JsonNode byIndex) {
    return byIndex.properties().stream()
        .map(index -> index.getKey().substring(prefix.length()))
        .sorted()
        .toList();
  }
}
