package dev.pgbell.sink.elasticsearch;

import static dev.pgbell.sink.Samples.FIRST;
import static dev.pgbell.sink.Samples.LAYOUT;
import static dev.pgbell.sink.Samples.OWNER;
import static dev.pgbell.sink.Samples.assertFails;
import static dev.pgbell.sink.Samples.delete;
import static dev.pgbell.sink.Samples.put;
import static dev.pgbell.sink.Samples.reason;
import static dev.pgbell.spi.Outcome.APPLIED;
import static dev.pgbell.spi.SinkException.Kind.REFUSED;
import static dev.pgbell.spi.SinkException.Kind.UNANSWERED;
import static dev.pgbell.spi.SinkException.Kind.UNAVAILABLE;
import static dev.pgbell.testing.HttpProxy.bulkWith;
import static dev.pgbell.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.config.SearchConfig;
import dev.pgbell.spi.Outcome;
import dev.pgbell.spi.Sink;
import dev.pgbell.support.Threads;
import dev.pgbell.testing.Fault;
import dev.pgbell.testing.HttpProxy;
import dev.pgbell.testing.HttpProxy.Request;
import dev.pgbell.testing.Sandbox;
import dev.pgbell.testing.Search;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SearchFaultsIT {
  @AutoClose private final Sandbox sandbox = Sandbox.create();
  private final Search search = sandbox.search();
  private final HttpProxy proxy = sandbox.proxySearch();
  private final Sink sink = open(proxy.url());

  @Test
  void theStatusTellsWhetherAWriteMayYetHappen() {
    sink.create(FIRST, LAYOUT);
    Map.of(
            429,
            UNAVAILABLE,
            500,
            UNAVAILABLE,
            503,
            UNAVAILABLE,
            502,
            UNANSWERED,
            504,
            UNANSWERED,
            400,
            REFUSED,
            401,
            REFUSED,
            403,
            REFUSED,
            404,
            REFUSED)
        .forEach((status, kind) -> {
          proxy.refuseNext(Request::isBulk, status);
          assertThat(assertFails(kind, () -> sink.write(FIRST, List.of(put("1", 2)))))
              .contains(status.toString());
        });
    assertThat(search.count("items_000001")).isZero();
  }

  @Test
  void aRequestThatIsTooLargeIsHalvedInOrder() {
    sink.create(FIRST, LAYOUT);
    proxy.refuseEvery(bulkWith("huge"), 413);

    List<Outcome> outcomes =
        sink.write(
            FIRST, List.of(put("1", 4), put("huge", 2), put("2", 2), delete("2", 3), put("1", 2)));

    assertThat(reason(outcomes.get(1))).contains("too large");
    assertThat(outcomes)
        .containsExactly(APPLIED, outcomes.get(1), APPLIED, APPLIED, new Outcome.Conflict(4));
    assertFails(REFUSED, () -> sink.write(FIRST, List.of(delete("huge", 3))));
  }

  @Test
  void aWriteWhoseReplyIsLostIsNotSentToAnotherNode() {
    Sink twoNodes = open(proxy.url(), proxy.url());
    twoNodes.create(FIRST, LAYOUT);
    proxy.loseNextReply(Request::isBulk);

    assertFails(UNANSWERED, () -> twoNodes.write(FIRST, List.of(put("1", 2))));

    assertThat(proxy.requests()).filteredOn(Request::isBulk).hasSize(1);
    assertThat(search.get("items_000001", 1)).isPresent();
  }

  @Test
  void aNodeThatIsDownIsPassedOver() {
    URI down;
    try (HttpProxy stopped = new HttpProxy(search.url())) {
      down = stopped.url();
    }
    Sink twoNodes = open(down, proxy.url());
    twoNodes.create(FIRST, LAYOUT);
    for (int version : List.of(2, 4, 6)) {
      assertThat(twoNodes.write(FIRST, List.of(put("1", version)))).containsExactly(APPLIED);
    }

    Sink alone = open(down);
    String message = assertFails(UNAVAILABLE, () -> alone.write(FIRST, List.of(put("1", 8))));
    assertThat(message).contains("Cannot connect", down.toString());
    assertThat(alone.check(FIRST, LAYOUT)).containsExactly(message);
  }

  @Test
  void aWriteThatNeverLeftIsNotInDoubt() {
    sink.create(FIRST, LAYOUT);
    proxy.refuseEvery(request -> true, 504);

    assertFails(UNAVAILABLE, () -> sink.write(FIRST, List.of(put("1", 2))));

    assertThat(proxy.requests()).noneMatch(Request::isBulk);
  }

  @Test
  void silenceEndsInATimeOut() {
    Fault held = proxy.holdEvery(request -> true);
    Call health = Call.of("GET", "/_cluster/health");
    try (Cluster cluster = new Cluster(config(proxy.url()), null)) {
      assertThat(
              assertFails(UNANSWERED, () -> cluster.send(health.waiting(Duration.ofMillis(500)))))
          .contains("in time");
      held.release();
      assertThat(cluster.send(health).isOk()).isTrue();
    }
  }

  @Test
  void sixteenWritesAreInFlightAtOnceAndAnInterruptLeavesThemUnanswered() {
    sink.create(FIRST, LAYOUT);
    Fault held = proxy.holdEvery(Request::isBulk);
    ExecutorService writers = Threads.pool("writer", 16);
    List<CompletableFuture<String>> failures =
        IntStream.range(0, 16)
            .mapToObj(id ->
                CompletableFuture.supplyAsync(
                    () ->
                        assertFails(
                            UNANSWERED, () -> sink.write(FIRST, List.of(put("id" + id, 2)))),
                    writers))
            .toList();
    eventually(() -> assertThat(held.caught()).hasSize(16));

    Threads.interrupt(writers);

    assertThat(failures).allSatisfy(failure -> assertThat(failure.join()).contains("Interrupted"));
    held.release();
    assertThat(sink.write(FIRST, List.of(put("1", 2)))).containsExactly(APPLIED);
  }

  @Test
  void aMergeOutlivesAProxyThatGivesUpOnIt() throws InterruptedException {
    sink.create(FIRST, LAYOUT);
    Predicate<Request> merge = request -> request.path().contains("_forcemerge");
    proxy.refuseNext(merge, 504);
    sink.compact(FIRST);
    assertThat(proxy.requests()).filteredOn(merge).hasSize(2);
  }

  @Test
  void nothingIsSentBeforeTheFirstCallAndAnInventoryIsOneRequestAndOneForEachGeneration() {
    assertThat(proxy.requests()).isEmpty();
    sink.create(FIRST, LAYOUT);
    int before = proxy.requests().size();
    sink.inventory("items", OWNER);
    assertThat(proxy.requests()).hasSize(before + 2);
  }

  @Test
  void aWrongPathOrSchemeIsNamed() {
    assertThat(open(proxy.url().resolve("/behind/proxy")).check(FIRST, LAYOUT))
        .singleElement()
        .asString()
        .contains("URL");
    assertThat(proxy.requests())
        .singleElement()
        .extracting(Request::path)
        .isEqualTo("/behind/proxy/_cluster/health");
    assertThat(open(URI.create("https://" + search.url().getAuthority())).check(FIRST, LAYOUT))
        .singleElement()
        .asString()
        .contains("TLS");
  }

  private Sink open(URI... nodes) {
    return sandbox.own(new ElasticsearchSink(config(nodes)));
  }

  private SearchConfig config(URI... nodes) {
    return new SearchConfig(List.of(nodes), null, null, search.prefix(), null);
  }
}
