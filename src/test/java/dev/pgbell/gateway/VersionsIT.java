package dev.pgbell.gateway;

import static dev.pgbell.testing.HttpProxy.bulkWith;
import static dev.pgbell.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Fault;
import dev.pgbell.testing.HttpProxy;
import dev.pgbell.testing.Json;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The versions that go over the wire. */
class VersionsIT extends ProductScenario {
  @Test
  void writesCarryTheRowsVersion() {
    follow(COLUMNS, "version: row_version", "where: published", "routing: shop");

    List<JsonNode> updated = actionsAfter("UPDATE product SET price = 1 WHERE id = 1");
    long stamp = stampOf(1);
    assertThat(stamp).isPositive().isEven();
    assertThat(versions(updated, "index")).containsExactly(stamp);

    List<JsonNode> deleted = actionsAfter("DELETE FROM product WHERE id = 1");
    assertThat(versions(deleted, "delete")).containsExactly(stamp + 1);

    List<JsonNode> filtered = actionsAfter("UPDATE product SET published = false WHERE id = 2");
    assertThat(versions(filtered, "delete")).containsExactly(stampOf(2));

    List<JsonNode> moved = actionsAfter("UPDATE product SET shop = 'south' WHERE id = 3");
    assertThat(versions(moved, "index")).containsExactly(stampOf(3));
    assertThat(versions(moved, "delete")).containsExactly(stampOf(3) - 1);

    actionsAfter("UPDATE product SET price = 2, row_version = 0 WHERE id = 3");
    assertThat(stampOf(3)).isGreaterThan(versions(moved, "index").get(0));
  }

  @Test
  void snapshotVersionsGrowAndLeaveTheTableAlone() {
    follow(COLUMNS);
    long loaded = versionOf(1);

    long updated =
        versions(actionsAfter("UPDATE product SET price = 1 WHERE id = 1"), "index").get(0);
    long deleted = versions(actionsAfter("DELETE FROM product WHERE id = 1"), "delete").get(0);

    assertThat(updated).isEven().isGreaterThan(loaded).isLessThan(deleted);
    assertThat(db.rows("SELECT * FROM product").get(0))
        .containsOnlyKeys("id", "name", "price", "shop", "published");
  }

  @Test
  void aRetryReadsTheRowAgain() {
    follow(COLUMNS, "version: row_version");
    Fault busy = proxy.refuseEvery(bulkWith("\"price\":20"), 429);
    db.execute("UPDATE product SET price = 20 WHERE id = 42");
    busy.awaitRequest();

    // No new reference leads to this change, and the old bytes would be refused for ever.
    unnoticed("UPDATE product SET price = 18 WHERE id = 42");

    awaitPrice(42, 18);
  }

  @Test
  void aWriteWithNoAnswerIsLookedAtAgainAfterItsTombstoneHasExpired() {
    follow(COLUMNS);
    assertThat(
            search
                .request("GET", "/{prefix}products/_settings")
                .ok()
                .findPath("gc_deletes")
                .asString())
        .isEqualTo("10m");
    Fault unanswered = proxy.loseNextReply(bulkWith("\"price\":20"));
    db.execute("UPDATE product SET price = 20 WHERE id = 42");
    unanswered.awaitRequest();
    awaitDelivery();
    db.execute("DELETE FROM product WHERE id = 42");
    awaitDelivery();
    String lastLook = "not_before > now() + interval '10min'";
    eventually(
        () -> assertThat(db.rows("SELECT keys FROM pgbell.staging WHERE " + lastLook)).hasSize(1));

    // As if the write landed only now, with nothing left to refuse it, and the time had passed.
    search.request("PUT", "/{prefix}products/_doc/42", "{\"price\": 20}").ok();
    db.execute(
        "UPDATE pgbell.staging SET not_before = now() WHERE "
            + lastLook
            + "; SELECT pgbell.ring(id) FROM pgbell.definition");

    eventually(() -> assertHolds("products", EVERY_PRODUCT));
  }

  /** The row's version, with the generation's offset. */
  private long stampOf(int id) {
    return db.number(
        "SELECT row_version + version_offset FROM product, pgbell.generation WHERE product.id = ?",
        id);
  }

  /** The lines of the bulk requests that the change causes. */
  private List<JsonNode> actionsAfter(String change) {
    int earlier = proxy.requests().size();
    db.execute(change);
    awaitDelivery();
    return proxy.requests().stream()
        .skip(earlier)
        .filter(HttpProxy.Request::isBulk)
        .flatMap(bulk -> bulk.body().lines())
        .map(Json::json)
        .toList();
  }

  private static List<Long> versions(List<JsonNode> lines, String action) {
    return lines.stream()
        .map(line -> line.path(action))
        .filter(item -> item.path("version_type").asString().equals("external_gte"))
        .map(item -> item.get("version").asLong())
        .toList();
  }
}
