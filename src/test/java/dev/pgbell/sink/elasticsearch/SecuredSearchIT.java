package dev.pgbell.sink.elasticsearch;

import static dev.pgbell.sink.Samples.FIRST;
import static dev.pgbell.sink.Samples.LAYOUT;
import static dev.pgbell.sink.Samples.OWNER;
import static dev.pgbell.sink.Samples.SECOND;
import static dev.pgbell.sink.Samples.assertFails;
import static dev.pgbell.sink.Samples.at;
import static dev.pgbell.sink.Samples.delete;
import static dev.pgbell.sink.Samples.layout;
import static dev.pgbell.sink.Samples.put;
import static dev.pgbell.spi.SinkException.Kind.REFUSED;
import static dev.pgbell.spi.SinkException.Kind.UNANSWERED;
import static dev.pgbell.testing.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pgbell.config.SearchConfig;
import dev.pgbell.spi.Destination;
import dev.pgbell.spi.Layout;
import dev.pgbell.spi.Outcome;
import dev.pgbell.spi.Sink;
import dev.pgbell.spi.SinkException;
import dev.pgbell.testing.LocalSearch;
import dev.pgbell.testing.SearchDistribution;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Against an Elasticsearch with TLS, a password, and a role that has only what pgbell asks for. */
class SecuredSearchIT {
  private static final String PASSWORD = "s3cret-bell";
  private static final String ROLE =
      "{cluster: [monitor], indices: [{names: ['shop_*'], privileges: [manage, read, write]}]}";

  @AutoClose private static LocalSearch server;

  @BeforeAll
  static void start() {
    SearchDistribution chosen = SearchDistribution.chosen();
    assumeTrue(chosen.product().equals("elasticsearch"), "OpenSearch's archive has no security");
    server = LocalSearch.startSecured(chosen, "pgbell", PASSWORD, ROLE, SizeLimits.settings());
  }

  @Test
  void theLeastPrivilegesCoverAGenerationsWholeLife() throws InterruptedException {
    Layout layout = layout("{'properties': {'data': {'type': 'flattened'}}}", "{}");
    try (Sink sink = open(server.url(), server.certificate(), PASSWORD, "shop_")) {
      assertThat(sink.check(new Destination("items", 1, OWNER, "unseen"), layout)).isEmpty();
      for (Destination next : List.of(FIRST, SECOND)) {
        sink.create(next, layout);
        assertThat(sink.write(next, List.of(put("1", 2), delete("2", 3))))
            .containsOnly(Outcome.APPLIED);
        eventually(() -> assertThat(sink.finishLoading(next, layout)).isTrue());
        sink.compact(next);
        sink.serve(next);
      }
      sink.drop(FIRST);

      assertThat(sink.inventory("items", OWNER).serving()).containsExactly(2);
      assertThat(sink.count(SECOND)).isOne();
      assertThat(sink.fetch(SECOND, sink.locate(SECOND, List.of("1", "2"))))
          .containsOnlyKeys(at("1"));
    }
  }

  @Test
  void onlyWhatIsTooLargeByItselfIsRejected() {
    try (Sink sink = open(server.url(), server.certificate(), PASSWORD, "shop_large_")) {
      SizeLimits.assertOnlyHugeDocumentsAreRejected(sink);
    }
  }

  @Test
  void eachWayOfBeingTurnedAwayNamesItsFix(@TempDir Path folder) throws IOException {
    URI url = server.url();
    Path ca = server.certificate();
    URI byName = URI.create("https://localhost:" + url.getPort());
    URI plain = URI.create("http://" + url.getAuthority());

    assertThat(failure(REFUSED, url, null, PASSWORD, "shop_")).contains("not trusted", "ca_file");
    assertThat(failure(REFUSED, byName, ca, PASSWORD, "shop_")).contains("for another host");
    assertThat(failure(REFUSED, url, folder.resolve("absent.pem"), PASSWORD, "shop_"))
        .contains("does not exist");
    assertThat(
            failure(
                REFUSED,
                url,
                Files.writeString(folder.resolve("ca.pem"), "text"),
                PASSWORD,
                "shop_"))
        .contains("no certificate");
    assertThat(failure(REFUSED, url, ca, PASSWORD + "-old", "shop_")).contains("401", "password");
    assertThat(failure(REFUSED, url, ca, PASSWORD, "bank_")).contains("403", "Grant");
    assertThat(failure(UNANSWERED, plain, null, PASSWORD, "shop_")).contains("https://");
  }

  private static String failure(
      SinkException.Kind kind, URI url, Path caFile, String password, String prefix) {
    try (Sink sink = open(url, caFile, password, prefix)) {
      String message = assertFails(kind, () -> sink.create(FIRST, LAYOUT));
      assertThat(message).doesNotContain(password, encoded(password));
      return message;
    }
  }

  private static Sink open(URI url, Path caFile, String password, String prefix) {
    return new ElasticsearchSink(
        new SearchConfig(List.of(url), "Basic " + encoded(password), caFile, prefix, null));
  }

  private static String encoded(String password) {
    return Base64.getEncoder().encodeToString(("pgbell:" + password).getBytes(UTF_8));
  }
}
