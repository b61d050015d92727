package dev.pgbell.rebuild;

import static dev.pgbell.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Command;
import dev.pgbell.testing.Fault;
import dev.pgbell.testing.Result;
import dev.pgbell.testing.Session;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class RebuildIT extends RebuildScenario {
  @Test
  void aGenerationLoadsUntunedAndIsRestoredMergedAndCheckedBeforeOneSwap() {
    String settings = "settings: {number_of_replicas: 1, refresh_interval: 2s}";
    load(COLUMNS, settings);
    redefine(NEW_COLUMNS, settings);
    int earlier = proxy.requests().size();
    Fault loading = proxy.holdEvery(bulkTo(SECOND));

    Command rebuild = pgbell.start("rebuild", "products", "--force-merge");
    loading.awaitRequest();
    assertThat(replicasAndRefresh()).containsExactly("0", "-1");
    assertThat(status().get("generations")).hasSize(2);
    loading.release();
    rebuild.awaitExit().ok();

    assertServing(SECOND);
    assertBothCurrent();
    assertThat(replicasAndRefresh()).containsExactly("1", "2s");
    assertThat(
            proxy.requests().stream()
                .skip(earlier)
                .map(request -> request.path().replaceAll(".*/(_[a-z]+).*", "$1")))
        .containsSubsequence("_bulk", "_settings", "_cluster", "_mget", "_aliases")
        .containsSubsequence("_bulk", "_forcemerge", "_aliases")
        .containsOnlyOnce("_aliases");
    assertThat(
            search
                .request("GET", "/{prefix}" + SECOND + "/_stats/segments")
                .ok()
                .at("/_all/primaries/segments/count")
                .asInt())
        .isOne();
  }

  @Test
  void aRateSlowsTheLoadButNotLiveChanges() {
    growTo(600);
    follow(COLUMNS);
    redefine(NEW_COLUMNS);
    long start = System.nanoTime();

    Command rebuild = pgbell.start("rebuild", "products", "--rate", "200");
    eventually(() -> assertThat(search.get(SECOND, 1)).isPresent());
    db.execute("UPDATE product SET price = 7 WHERE id = 600");
    awaitPrice(600, 7);
    eventually(() -> assertThat(search.source(SECOND, 600).get("price").asInt()).isEqualTo(7));
    assertThat(search.get(SECOND, 599)).isEmpty();
    Result result = rebuild.awaitExit().ok();

    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofSeconds(2));
    assertThat(result.err()).containsPattern("\\d+%").doesNotContain("\r", "\u001b");
    assertBothCurrent();
  }

  @Test
  void aGenerationThatDiffersFromTheDatabaseIsNotPromoted() {
    load(COLUMNS);
    redefine(NEW_COLUMNS);
    pgbell.ok("rebuild", "products", "--no-swap");
    search.request("POST", "/{prefix}" + SECOND + "/_update/42", "{\"doc\": {\"price\": 0}}").ok();

    Result refused = pgbell.run("promote", "products").hasStatus(1);

    assertThat(refused.out() + refused.err()).contains("42", "--repair");
    assertServing(FIRST);

    pgbell.ok("verify", "products", "--generation", "2", "--repair");
    pgbell.ok("promote", "products");
    assertServing(SECOND);
    assertBothCurrent();
  }

  @Test
  void aGenerationWithAParkedDocumentIsNotPromoted() {
    db.execute("UPDATE product SET price = 40000 WHERE id = 42");
    load(COLUMNS);
    redefine(NEW_COLUMNS, "mappings: {properties: {price: {type: short}}}");

    assertThat(pgbell.run("run", "--once", "--rebuild").hasStatus(1).err()).contains("parked");
    assertThat(pgbell.run("rebuild", "products").hasStatus(1).err()).contains("parked");
    assertThat(pgbell.run("promote", "products").hasStatus(1).err()).contains("parked");
    assertServing(FIRST);

    db.execute("UPDATE product SET price = 400 WHERE id = 42");
    pgbell.ok("promote", "products");
    assertServing(SECOND);
    assertBothCurrent();
  }

  @Test
  void aGatewayRecordsASwapThatOnlyTheSinkKnowsOf() {
    load(COLUMNS);
    redefine(NEW_COLUMNS);
    pgbell.ok("rebuild", "products", "--no-swap");
    Fault unheard = proxy.loseNextReply(request("POST", "/_aliases"));
    pgbell.run("promote", "products").hasStatus(1);
    assertThat(unheard.release()).hasSize(1);

    pgbell.ok("run", "--once");

    assertServing(SECOND);
    assertThat(status().findValuesAsString("state")).containsExactly("live", "previous", "serving");
  }

  @Test
  void aPlainIndexGivesUpItsNameOnlyWhenAsked() {
    plant("legacy", 1, "{\"name\": \"Indexed by hand\"}");
    redefine(COLUMNS);

    pgbell.ok("rebuild", "products", "--no-swap");
    assertThat(pgbell.run("promote", "products").hasStatus(1).err()).contains("--replace-index");
    assertThat(search.documents("products")).containsOnlyKeys("legacy");

    pgbell.ok("promote", "products", "--replace-index");
    assertServing(FIRST);
    assertHolds("products", EVERY_PRODUCT);
  }

  @Test
  void aStoppedRebuildIsNotPromotedAndKeepsWhatItHasLoaded() {
    growTo(400);
    load(COLUMNS);
    redefine(NEW_COLUMNS);
    Command rebuild = pgbell.start("rebuild", "products", "--rate", "100");
    eventually(() -> assertThat(search.get(SECOND, 1)).isPresent());
    assertThat(rebuild.stop().hasStatus(1).err()).contains("again");
    assertThat(status().at("/generations/1/state").asString()).isEqualTo("loading");
    assertThat(pgbell.run("promote", "products").hasStatus(1).err()).contains("resumes");
    long firstLoaded = search.get(SECOND, 1).orElseThrow().version();

    pgbell.ok("rebuild", "products");

    assertServing(SECOND);
    assertBothCurrent();
    assertThat(versionOf(1)).isEqualTo(firstLoaded);
  }

  @Test
  void aChangeThatIsOpenWhileAGenerationLoadsReachesIt() {
    load(COLUMNS);
    Session open = db.begin();
    open.execute("UPDATE product SET price = 7 WHERE id = 42; DELETE FROM product WHERE id = 1");
    Fault loading = proxy.holdEvery(bulkTo(SECOND));
    Command rebuild = pgbell.start("rebuild", "products");
    assertThat(loading.awaitRequest().body()).contains("\"price\":142");

    open.commit();
    loading.release();

    rebuild.awaitExit().ok();
    assertServing(SECOND);
    awaitDelivery();
    assertHolds(SECOND, EVERY_PRODUCT);
  }

  private List<String> replicasAndRefresh() {
    JsonNode settings = search.request("GET", "/{prefix}" + SECOND + "/_settings").ok();
    return List.of(
        settings.findPath("number_of_replicas").asString(),
        settings.findPath("refresh_interval").asString());
  }
}
