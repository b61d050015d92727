package dev.pgbell.transform;

import static dev.pgbell.testing.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.pgbell.sink.Samples;
import dev.pgbell.spi.Document;
import dev.pgbell.spi.PgbellException;
import dev.pgbell.spi.Transform;
import dev.pgbell.testing.Cli;
import dev.pgbell.testing.Database;
import dev.pgbell.testing.InProcessCli;
import dev.pgbell.testing.Sandbox;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class LookupIT {
  record Reply(int status, String body) {}

  private static final Reply NEVER = new Reply(0, "");

  @AutoClose final Sandbox sandbox = Sandbox.create();
  final Map<String, Reply> replies = new ConcurrentHashMap<>();
  final List<String> asked = new CopyOnWriteArrayList<>();
  String url;

  @BeforeEach
  void startService() throws IOException {
    HttpServer service =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    service.createContext(
        "/",
        exchange -> {
          String key = exchange.getRequestURI().getRawPath().substring("/ratings/".length());
          asked.add(key);
          Reply reply =
              "Bearer hunter2".equals(exchange.getRequestHeaders().getFirst("Authorization"))
                  ? replies.getOrDefault(key, new Reply(404, "none"))
                  : new Reply(401, "who?");
          if (!reply.equals(NEVER)) {
            byte[] body = reply.body().getBytes(UTF_8);
            exchange.getResponseHeaders().add("Location", "/ratings/moved");
            exchange.sendResponseHeaders(reply.status(), body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
          }
        });
    service.start();
    sandbox.own(() -> service.stop(0));
    url = "http://127.0.0.1:" + service.getAddress().getPort() + "/ratings/{key}";
  }

  @Test
  void aTableIsEnrichedAndKeptFreshByTheScheduledVerify() {
    Database db = sandbox.db();
    db.execute(
        "CREATE TABLE product (id int PRIMARY KEY, sku text); INSERT INTO product VALUES (1, 'a'), (2, 'b'), (3, NULL)");
    replies.put("a", new Reply(200, "4.5"));
    Cli pgbell = new InProcessCli(sandbox).withEnv("TOKEN", "hunter2");
    String file =
        """
        plugins:
          ratings:
            use: lookup
            url: %s
            timeout: 8s
            cache_for: 100ms
            headers:
              Authorization: Bearer ${TOKEN}
        indexes:
          products:
            table: product
            plugins: [ratings: {key: sku, into: rating}]
        """
            .formatted(url);
    String table = "    sink: {table: flat, columns: {rating: numeric}}\n";

    sandbox.configure(file + table);
    assertThat(pgbell.run("run", "--migrate", "--once").hasStatus(2).err())
        .contains("would go stale", "verify: {every: 1h}");
    sandbox.configure(file + "    verify: {every: 1s}\n    sink: {table: flat}");
    pgbell.run("run", "--migrate", "--once").hasStatus(1);
    assertThat(pgbell.ok("parked", "list").out()).contains("no column for the field \"rating\"");
    sandbox.configure(file + "    verify: {every: 1s}\n" + table);
    pgbell.ok("rebuild", "products");
    assertThat(db.column("SELECT rating FROM flat ORDER BY id")).containsExactly("4.5", null, null);
    assertThat(db.column("SELECT plan::text FROM pgbell.definition"))
        .noneMatch(plan -> plan.contains("hunter2") || plan.contains("127.0.0.1"));

    replies.put("b", new Reply(200, "3"));
    pgbell.start("run");
    eventually(() ->
        assertThat(db.column("SELECT rating FROM flat ORDER BY id"))
            .containsExactly("4.5", "3", null));
  }

  @Test
  void eachKeyIsAskedOnceAndStaysText() throws Exception {
    replies.put("a%2Fb%20%3F%23", new Reply(200, "{\"stars\": 5}"));
    replies.put("bad", new Reply(422, "no"));
    replies.put("huge", new Reply(200, "\"" + "x".repeat(1 << 20) + "\""));
    Transform lookup = open("timeout", "8s");

    List<Document> batch = apply(lookup, "a/b ?#", "a/b ?#", "absent", "bad", "..", "huge");
    apply(lookup, "a/b ?#", "absent", "bad");

    assertThat(batch)
        .extracting(document ->
            document.rejection().orElseGet(() -> document.source().get("rating").toString()))
        .zipSatisfy(
            List.of(
                "{\"stars\":5}", "{\"stars\":5}", "null", "answered 422", "another path", "1 MB"),
            (actual, expected) -> assertThat(actual).contains(expected));
    assertThat(asked).containsExactlyInAnyOrder("a%2Fb%20%3F%23", "absent", "bad", "huge", "bad");
  }

  @Test
  void theCacheIsBounded() throws Exception {
    Transform lookup = open("cache_size", "2");
    apply(lookup, "a", "b", "c", "d", "e");
    apply(lookup, "a", "b", "c", "d", "e");
    assertThat(asked).hasSize(5 + 3);
  }

  @Test
  void aFailureOfTheServiceBlamesNoDocument() {
    Transform lookup = open("timeout", "2s");
    Map.of(
            new Reply(503, "busy"),
            true,
            NEVER,
            true,
            new Reply(403, "no"),
            false,
            new Reply(302, "moved"),
            false,
            new Reply(200, "200 OK"),
            false)
        .forEach((reply, mayPass) -> {
          replies.put("a", reply);
          assertThatThrownBy(() -> apply(lookup, "a"))
              .isInstanceOfSatisfying(
                  PgbellException.class,
                  e -> assertThat(e.mayPass()).as(e.getMessage()).isEqualTo(mayPass));
        });
    assertThat(asked).containsOnly("a");
  }

  @Test
  void badSettingsAreRefusedWithoutShowingThem() {
    for (String bad :
        List.of(
            "http://user:hunter2@127.0.0.1/{key}",
            "http://{key}/hunter2",
            "http://127.0.0.1/hunter2 {key}",
            "http://127.0.0.1/hunter2")) {
      assertThatThrownBy(() -> open("url", bad))
          .hasMessageContaining("must look like")
          .hasMessageNotContaining("hunter2");
    }
    assertThatThrownBy(() -> open("timeout", "1m")).hasMessageContaining("at most 8s");
    assertThatThrownBy(() -> open("cache_siz", "1"))
        .hasMessageContaining("Did you mean \"cache_size\"?");
    ObjectNode listed = Samples.object("{'timeout': ['1s']}").put("url", url);
    assertThatThrownBy(() ->
            new LookupPlugin().open(listed, Samples.object("{'key': 'sku', 'into': 'rating'}")))
        .hasMessageContaining("\"timeout\" must be one value");
  }

  private Transform open(String setting, String value) {
    ObjectNode settings =
        Samples.object("{'timeout': '8s', 'headers': {'Authorization': 'Bearer hunter2'}}")
            .put("url", url)
            .put(setting, value);
    return sandbox.own(
        (Lookup)
            new LookupPlugin().open(settings, Samples.object("{'key': 'sku', 'into': 'rating'}")));
  }

  private static List<Document> apply(Transform lookup, String... keys) throws Exception {
    List<Document> batch =
        Stream.of(keys)
            .map(key -> new Document("1", Samples.object("{}").put("sku", key)))
            .toList();
    lookup.apply(batch);
    return batch;
  }
}
