package dev.pgbell.sink.elasticsearch;

import static dev.pgbell.sink.Samples.FIRST;
import static dev.pgbell.sink.Samples.LAYOUT;
import static dev.pgbell.sink.Samples.OWNER;
import static dev.pgbell.sink.Samples.SECOND;
import static dev.pgbell.sink.Samples.assertFails;
import static dev.pgbell.sink.Samples.delete;
import static dev.pgbell.sink.Samples.layout;
import static dev.pgbell.sink.Samples.object;
import static dev.pgbell.sink.Samples.put;
import static dev.pgbell.sink.Samples.reason;
import static dev.pgbell.spi.Outcome.APPLIED;
import static dev.pgbell.spi.SinkException.Kind.REFUSED;
import static dev.pgbell.spi.SinkException.Kind.UNAVAILABLE;
import static dev.pgbell.testing.Waiting.await;
import static dev.pgbell.testing.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pgbell.config.SearchConfig;
import dev.pgbell.sink.SinkContract;
import dev.pgbell.spi.Address;
import dev.pgbell.spi.Destination;
import dev.pgbell.spi.Layout;
import dev.pgbell.spi.Outcome;
import dev.pgbell.spi.Sink;
import dev.pgbell.spi.SinkException;
import dev.pgbell.spi.Write;
import dev.pgbell.support.Lists;
import dev.pgbell.testing.Search;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What must hold on Elasticsearch and on OpenSearch alike, beyond the contract of every sink. */
abstract class SearchSinkContract extends SinkContract {
  private Search search;

  abstract URI server();

  @Override
  protected Sink openEmptySink() {
    search = new Search(server(), "sink_" + UUID.randomUUID() + "_");
    return new ElasticsearchSink(
        new SearchConfig(List.of(server()), null, null, search.prefix(), null));
  }

  @AfterEach
  void deleteIndices() {
    search.indices().forEach(search::deleteIndex);
  }

  @Test
  void loadingSetsTheUsersSettingsAsideAndThenRestoresThem() {
    Layout own =
        layout(
            "{'_meta': {'team': 'shop'}}",
            "{'index.refresh_interval': '7s', 'index.auto_expand_replicas': '0-2'}");
    sink.create(FIRST, own);
    sink.create(SECOND, LAYOUT);
    assertThat(settings(FIRST))
        .containsEntry("refresh_interval", "-1")
        .containsEntry("number_of_replicas", "0")
        .containsEntry("auto_expand_replicas", "false");

    eventually(() -> assertThat(sink.finishLoading(FIRST, own)).isTrue());
    eventually(() -> assertThat(sink.finishLoading(SECOND, LAYOUT)).isTrue());

    assertThat(settings(FIRST))
        .containsEntry("refresh_interval", "7s")
        .containsEntry("auto_expand_replicas", "0-2");
    assertThat(settings(SECOND))
        .containsEntry("number_of_replicas", "1")
        .containsEntry("gc_deletes", "10m")
        .doesNotContainKeys("refresh_interval", "auto_expand_replicas");
    assertThat(send("GET", "items_000001/_mapping", "").findValue("team").asString())
        .isEqualTo("shop");
    assertThat(own.mappings()).isEqualTo(object("{'_meta': {'team': 'shop'}}"));
  }

  @Test
  void anIndexTemplatesSettingsComeBackAfterLoading() {
    String template = "/_index_template/{prefix}all";
    search
        .request(
            "PUT",
            template,
            object(
                    "{'index_patterns': ['{prefix}*'], 'template': {'settings': {'number_of_replicas': 2}}}")
                .toString())
        .ok();
    try {
      assertThat(sink.check(FIRST, LAYOUT)).isEmpty();
      sink.create(FIRST, LAYOUT);
      eventually(() -> assertThat(sink.finishLoading(FIRST, LAYOUT)).isTrue());
      assertThat(settings(FIRST)).containsEntry("number_of_replicas", "2");
    } finally {
      search.request("DELETE", template).ok();
    }
  }

  @Test
  void compactingLeavesOneSegment() throws InterruptedException {
    sink.create(FIRST, LAYOUT);
    for (String id : List.of("1", "2", "3")) {
      sink.write(FIRST, List.of(put(id, 2)));
      sink.refresh(FIRST);
    }
    sink.compact(FIRST);
    assertThat(send("GET", "items_000001/_segments", "").findValue("num_search_segments").asInt())
        .isOne();
  }

  @Test
  void servingTakesTheNameFromAPlainIndexOrFromAnotherAlias() {
    send("PUT", "items", "");
    send("PUT", "items_202401", "");
    sink.create(FIRST, LAYOUT);
    assertThat(sink.inventory("items", OWNER).stranger()).isEqualTo("a plain index");
    sink.serve(FIRST);
    assertThat(search.indicesBehind("items")).containsExactly("items_000001");

    send("PUT", "items_202401/_alias/{prefix}items", "");
    assertThat(sink.inventory("items", OWNER).stranger()).contains("items_202401");
    sink.serve(FIRST);

    assertThat(search.indicesBehind("items")).containsExactly("items_000001");
    assertThat(search.indices()).containsExactly("items_000001", "items_202401");
    assertThat(sink.inventory("items", OWNER).highestNumber()).isOne();
  }

  @Test
  void aStrayWriteNeverBringsADeletedIndexBack() {
    for (List<Write> stray :
        List.of(
            List.of(delete("1", 3)), List.of(put("1", 4)), List.of(delete("1", 3), put("2", 2)))) {
      sink.create(FIRST, LAYOUT);
      sink.write(FIRST, List.of(put("1", 2)));
      search.deleteIndex("items_000001");

      assertFails(UNAVAILABLE, () -> sink.write(FIRST, stray));
      assertThat(search.indices()).isEmpty();
    }
  }

  @Test
  void aDocumentWithTheSentinelsIdIsUntouchedByDeletes() {
    sink.create(FIRST, LAYOUT);
    sink.write(FIRST, List.of(put("pgbell-sentinel", 2)));
    assertThat(sink.write(FIRST, List.of(delete("1", 3)))).containsExactly(APPLIED);
    assertThat(versions("pgbell-sentinel")).containsValue(2L);
  }

  @Test
  void aWriteAliasThatWasRemovedOrMovedIsPutBack() {
    sink.create(FIRST, LAYOUT);
    send("DELETE", "items_000001/_alias/{prefix}items_000001_write", "");
    send("PUT", "other", "{'aliases': {'{prefix}items_000001_write': {}}}");
    sink.write(FIRST, List.of(put("1", 2)));
    assertThat(search.count("other")).isZero();

    send("DELETE", "items_000001/_alias/{prefix}items_000001_write", "");
    await()
        .ignoreExceptionsInstanceOf(SinkException.class)
        .until(() -> sink.write(FIRST, List.of(put("2", 2))).contains(APPLIED));
    assertThat(versions("1", "2")).hasSize(2);
  }

  @Test
  void aBlockedOrClosedIndexFailsTheCallAndBlamesNoDocument() {
    sink.create(FIRST, LAYOUT);
    for (String block : List.of("write", "read_only")) {
      send("PUT", "items_000001/_settings", "{'index.blocks." + block + "': true}");
      assertThat(
              assertFails(
                  UNAVAILABLE,
                  () -> sink.write(FIRST, List.of(delete("1", 3))),
                  () -> sink.write(FIRST, List.of(put("1", 2)))))
          .contains("lift the block");
      send("PUT", "items_000001/_settings", "{'index.blocks." + block + "': null}");
    }
    send("POST", "items_000001/_close", "");

    assertFails(
        UNAVAILABLE,
        () -> sink.write(FIRST, List.of(put("1", 2))),
        () -> versions("1"),
        () -> sink.count(FIRST),
        () -> scan(1));
    assertThat(sink.inventory("items", OWNER).owned()).containsOnlyKeys(1);
  }

  @Test
  void aShardThatIsAwayIsNotTakenForAnEmptyOne() {
    Layout halfPlaced =
        layout(
            "{}",
            "{'index.number_of_shards': 2, 'index.routing.allocation.total_shards_per_node': 1}");
    ObjectNode definition = object("{'mappings': {}}").set("settings", halfPlaced.settings());
    Index.mark(definition.withObjectProperty("mappings"), OWNER);
    send("PUT", "items_000001?wait_for_active_shards=0", definition.toString());
    eventually(() ->
        assertThat(
                search
                    .request("GET", "/_cluster/health/{prefix}*")
                    .ok()
                    .get("active_shards")
                    .asInt())
            .isOne());

    assertThat(sink.finishLoading(FIRST, halfPlaced)).isFalse();
    assertFails(
        UNAVAILABLE,
        () -> versions("1", "2", "3", "4", "5", "6"),
        () -> sink.count(FIRST),
        () -> scan(1));
  }

  @Test
  void routingIsPartOfAnAddress() {
    sink.create(FIRST, layout("{'_routing': {'required': true}}", "{'index.number_of_shards': 3}"));
    List<Address> everywhere =
        IntStream.range(0, 8).mapToObj(n -> new Address("1", "shop \"" + n)).toList();
    List<Outcome> outcomes =
        sink.write(
            FIRST, Lists.map(everywhere, address -> new Write(address, 2, "{}".getBytes(UTF_8))));
    assertThat(outcomes).containsOnly(APPLIED);

    List<Address> copies = sink.locate(FIRST, List.of("1"));
    assertThat(copies).hasSizeBetween(2, 3).containsExactlyInAnyOrderElementsOf(scan(2));
    assertThat(sink.fetch(FIRST, everywhere)).containsOnlyKeys(copies);
    assertThat(reason(sink.write(FIRST, List.of(put("2", 2))).get(0)))
        .contains("routing is required");

    sink.write(FIRST, Lists.map(copies, copy -> Write.delete(copy, 3)));
    assertThat(sink.locate(FIRST, List.of("1"))).isEmpty();
  }

  @Test
  void anImpossibleIdOrBrokenJsonCostsOnlyItself() {
    sink.create(FIRST, LAYOUT);
    String tooLong = "é".repeat(257);

    List<Outcome> outcomes =
        sink.write(
            FIRST,
            List.of(
                put("", 2),
                put(tooLong, 2),
                put("1", 2, "{\"name\": "),
                delete(tooLong, 3),
                put("2", 2)));

    assertThat(outcomes.subList(0, 3)).hasOnlyElementsOfType(Outcome.Rejected.class);
    assertThat(outcomes.subList(3, 5)).containsExactly(APPLIED, APPLIED);
    assertThat(versions("", tooLong, "1", "2")).containsOnlyKeys("2");
  }

  @Test
  void jsonVectorsAndNestedObjectsAreStoredAndCountAsOneDocument() {
    Layout layout =
        layout(
            """
            {'properties': {
              'data': {'type': 'flattened', 'ignore_above': 4096, 'depth_limit': 1000},
              'vector': {'type': 'dense_vector', 'dims': 2},
              'parts': {'type': 'nested', 'properties': {'type': {'type': 'flattened'}}}}}
            """,
            "{}");
    List<String> documents =
        List.of(
            "{'data': {'a': 1}, 'vector': [0.5, 1], 'parts': [{'type': {'x': 1}}, {'type': null}]}",
            "{'data': {'a': {'b': [1, 'two', null, {'c': []}]}, '': 1, 'a.b': {}}}",
            "{'data': null}",
            "{'data': {}}",
            "{'data': [{'a': 1}, null]}");
    assertThat(sink.check(FIRST, layout)).isEmpty();
    sink.create(FIRST, layout);

    List<Write> writes =
        Lists.map(
            documents,
            document -> put("id" + documents.indexOf(document), 2, object(document).toString()));
    assertThat(sink.write(FIRST, writes)).containsOnly(APPLIED);

    sink.refresh(FIRST);
    assertThat(sink.count(FIRST)).isEqualTo(documents.size());
    assertThat(
            send("POST", "items_000001/_count", "{'query': {'term': {'data.a.b': 'two'}}}")
                .get("count")
                .asInt())
        .isOne();
  }

  @Test
  void aVeryLongJsonValueIsStoredOrElseRejectedWithTheFix() {
    Write write = put("1", 2, "{\"data\": {\"long\": \"" + "x".repeat(40_000) + "\"}}");
    sink.create(
        FIRST,
        layout("{'properties': {'data': {'type': 'flattened', 'ignore_above': 4096}}}", "{}"));
    sink.create(
        SECOND, layout("{'properties': {'data': {'type': 'object', 'enabled': false}}}", "{}"));

    Outcome outcome = sink.write(FIRST, List.of(write)).get(0);

    if (search.isOpenSearch()) {
      // flat_object has no ignore_above.
      assertThat(reason(outcome)).contains("\"data\"", "{type: object, enabled: false}");
    } else {
      assertThat(outcome).isEqualTo(APPLIED);
    }
    assertThat(sink.write(SECOND, List.of(write))).containsExactly(APPLIED);
  }

  @Test
  void deletesThatLandInAnotherIndexDoNotCountAsApplied() {
    sink.create(FIRST, LAYOUT);
    sink.write(FIRST, List.of(put("1", 2)));
    send("DELETE", "items_000001/_alias/{prefix}items_000001_write", "");
    send("PUT", "items_000001_write", "");

    assertThatThrownBy(() -> sink.write(FIRST, List.of(delete("1", 3))))
        .isInstanceOf(SinkException.class)
        .hasMessageContaining("items_000001_write");
  }

  @Test
  void aBadLayoutOrAMissingPipelineIsNamedAndBlamesNoDocument() {
    Layout bad = layout("{'properties': {'name': {'type': 'kayword'}}}", "{}");
    Destination piped = new Destination("items", 1, OWNER, "no such&pipeline");

    assertThat(sink.check(piped, bad))
        .satisfiesExactly(
            problem -> assertThat(problem).contains("no ingest pipeline \"no such&pipeline\""),
            problem -> assertThat(problem).contains("kayword"));
    assertThat(sink.check(FIRST, layout("{}", "{'index.nonsense': 1}")))
        .singleElement()
        .asString()
        .contains("index.nonsense");
    assertThat(assertFails(REFUSED, () -> sink.create(FIRST, bad))).contains("kayword");

    sink.create(piped, LAYOUT);
    assertThatThrownBy(() -> sink.write(piped, List.of(put("1", 2))))
        .isInstanceOf(SinkException.class)
        .hasMessageContaining("no such&pipeline");
  }

  @Test
  void aPipelineThatFailsRejectsTheDocument() {
    String path = "/_ingest/pipeline/{prefix}strict";
    String processors =
        "{'processors': [{'uppercase': {'field': 'name', 'on_failure': [{'fail': {'message': 'a name is needed'}}]}}]}";
    assumeTrue(
        search.request("PUT", path, object(processors).toString()).status() == 200,
        "This server has no ingest processors");
    try {
      Destination piped = new Destination("items", 1, OWNER, search.prefix() + "strict");
      sink.create(piped, LAYOUT);

      List<Outcome> outcomes =
          sink.write(piped, List.of(put("1", 2), put("2", 2, "{}"), delete("3", 3)));

      assertThat(reason(outcomes.get(1))).contains("a name is needed");
      assertThat(search.source("items_000001", 1).get("name").asString()).isEqualTo("BELL");
    } finally {
      search.request("DELETE", path).ok();
    }
  }

  @Test
  void aScanThatIsAbandonedFreesItsScroll() {
    sink.create(FIRST, LAYOUT);
    sink.write(FIRST, List.of(put("1", 2)));
    sink.refresh(FIRST);

    assertThatThrownBy(() ->
            sink.scan(
                FIRST,
                0,
                1,
                page -> {
                  throw new IllegalStateException("enough");
                }))
        .hasMessage("enough");

    JsonNode searches = send("GET", "items_000001/_stats/search", "").at("/_all/total/search");
    assertThat(searches.get("scroll_total").asInt()).isOne();
    assertThat(searches.get("scroll_current").asInt()).isZero();
  }

  private JsonNode send(String method, String path, String body) {
    return search.request(method, "/{prefix}" + path, body.replace('\'', '"')).ok();
  }

  private Map<String, String> settings(Destination destination) {
    return search
        .request("GET", "/" + sink.nameOf(destination) + "/_settings")
        .ok()
        .findValue("index")
        .propertyStream()
        .collect(toMap(Map.Entry::getKey, setting -> setting.getValue().asString("")));
  }
}
