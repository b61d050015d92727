package dev.pgbell.rebuild;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.gateway.Traffic;
import dev.pgbell.gateway.VersionSource;
import dev.pgbell.testing.Command;
import dev.pgbell.testing.Documents;
import dev.pgbell.testing.Fault;
import dev.pgbell.testing.HttpProxy;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

class VerifyIT extends RebuildScenario {
  private static final long FAR_AHEAD = 100_000_000_000_000_000L;

  @ParameterizedTest
  @EnumSource
  void damageIsFoundThoughTheCountsMatchAndRepairMendsIt(VersionSource source) {
    load(COLUMNS, source.setting(), "where: published");
    pgbell.ok("verify", "products");
    for (int id = 1; id <= 2; id++) {
      search.request("DELETE", "/{prefix}products/_doc/" + id).ok();
    }
    unnoticed("INSERT INTO product VALUES (51, 'Unseen', 1)");
    unnoticed("UPDATE product SET price = 777 WHERE id = 3");
    plant("4", FAR_AHEAD, search.source("products", 4).toString().replace("Product 4", "Forged"));
    unnoticed("UPDATE product SET published = false WHERE id = 5");
    plant("900", 2 * FAR_AHEAD, "{}");
    plant("not-a-key", 3 * FAR_AHEAD, "{}");
    assertThat(search.count("products"))
        .isEqualTo(db.number("SELECT count(*) FROM product WHERE published"));
    Map<String, JsonNode> damaged = search.documents("products");

    String report = pgbell.run("verify", "products").hasStatus(1).out();

    assertThat(report).contains("3 missing", "2 stale", "3 left over");
    assertThat(report)
        .containsPattern("price.*(777.*103|103.*777)")
        .containsPattern("name.*Forged");
    Documents.assertSame(search.documents("products"), damaged);

    pgbell.ok("verify", "products", "--repair");
    assertHolds("products", EVERY_PRODUCT + " WHERE published");
    pgbell.ok("verify", "products");
  }

  @ParameterizedTest
  @EnumSource
  void aCopyUnderAnotherRoutingIsADuplicate(VersionSource source) {
    load(COLUMNS, source.setting(), "routing: shop", "settings: {number_of_shards: 3}");
    String original = search.documents("products").get("42").toString();
    plant("42?routing=" + routingOfAnotherShard(), FAR_AHEAD, original);
    assertThat(search.count("products")).isEqualTo(51);

    assertThat(pgbell.run("verify", "products").hasStatus(1).out()).contains("1 duplicated", "42");

    pgbell.ok("verify", "products", "--repair");
    assertHolds("products", EVERY_PRODUCT);
  }

  @ParameterizedTest
  @EnumSource
  void concurrentWritesAreNotTakenForDamage(VersionSource source) {
    growTo(500);
    Command gateway = follow(COLUMNS, source.setting());
    Traffic writers = writers(5);

    for (int round = 0; round < 3; round++) {
      writers.awaitSteps(10);
      pgbell.ok("verify", "products");
    }
    gateway.stop();
    writers.awaitSteps(10);
    pgbell.ok("verify", "products");

    unnoticed("UPDATE product SET price = 0 WHERE id = 400");
    assertThat(pgbell.run("verify", "products").hasStatus(1).out()).contains("1 stale", "400");
  }

  @Test
  void aChangeOnItsWayIsNotTakenForDamage() {
    load(COLUMNS);
    Fault comparison = proxy.holdNext(request("POST", "/_mget"));
    Command verify = pgbell.start("verify", "products");
    comparison.awaitRequest();

    // The rows have been read. The index is fetched after one change, and before two others.
    db.execute("UPDATE product SET price = 1 WHERE id = 1");
    awaitPrice(1, 1);
    Fault delivery = proxy.holdEvery(HttpProxy.Request::isBulk);
    db.execute("UPDATE product SET price = 2 WHERE id = 1; DELETE FROM product WHERE id = 2");
    delivery.awaitRequest();
    Fault secondLook = proxy.holdNext(request("POST", "/_mget"));
    comparison.release();
    secondLook.awaitRequest();
    secondLook.release();
    delivery.release();

    assertThat(verify.awaitExit().ok().out()).contains("no differences");
  }

  @Test
  void aScheduleRepairsAgainAndAgain() {
    follow(COLUMNS, "verify: {every: 1s}");

    for (int price = 1; price <= 2; price++) {
      unnoticed("UPDATE product SET price = " + price + " WHERE id = 42");
      awaitPrice(42, price);
    }
  }

  private String routingOfAnotherShard() {
    int home = shardOf("north");
    return Stream.iterate("x", routing -> routing + "x")
        .filter(routing -> shardOf(routing) != home)
        .findFirst()
        .orElseThrow();
  }

  private int shardOf(String routing) {
    return search
        .request("GET", "/{prefix}products/_search_shards?routing=" + routing)
        .ok()
        .at("/shards/0/0/shard")
        .asInt();
  }
}
