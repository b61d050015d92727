package dev.pgbell.gateway;

import static dev.pgbell.testing.HttpProxy.bulkWith;
import static dev.pgbell.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Command;
import dev.pgbell.testing.Fault;
import dev.pgbell.testing.Session;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** Whatever the order in which writes commit or arrive, the index ends as the database does. */
@ParameterizedClass
@EnumSource(VersionSource.class)
class OrderingIT extends ProductScenario {
  private static final long FAR_AHEAD = 100_000_000_000_000_001L;

  private final VersionSource source;

  OrderingIT(VersionSource source) {
    this.source = source;
  }

  @Test
  void aLateUpdateLosesToEveryLaterChange() {
    follow(COLUMNS, source.setting(), "where: published");

    overtake(42, "UPDATE product SET price = 18 WHERE id = 42", () -> awaitPrice(42, 18));
    assertThat(priceOf(42)).isEqualTo(18);

    overtake(1, "DELETE FROM product WHERE id = 1", () -> awaitAbsence(1));
    overtake(2, "UPDATE product SET published = false WHERE id = 2", () -> awaitAbsence(2));
    overtake(3, "UPDATE product SET id = 103 WHERE id = 3", () -> awaitAbsence(3));
    assertHolds("products", EVERY_PRODUCT + " WHERE published");
  }

  @Test
  void aChangeThatWasStagedFirstAndCommitsLastIsDelivered() {
    follow(COLUMNS, source.setting());
    Session early = db.begin();
    early.execute("UPDATE product SET price = 1 WHERE id = 1");
    for (int id = 2; id <= 5; id++) {
      db.execute("UPDATE product SET price = 2 WHERE id = ?", id);
      awaitPrice(id, 2);
    }
    assertThat(priceOf(1)).isEqualTo(101);

    // Its transaction id is older than the version that the index now holds for product 2.
    early.execute("UPDATE product SET price = 1 WHERE id = 2");
    early.commit();

    awaitDelivery();
    assertHolds("products", EVERY_PRODUCT);
  }

  @Test
  void anInsertThatWaitedOnADeleteOfItsKeySurvives() {
    Command gateway = follow(COLUMNS, source.setting());

    Session afterTheDelete = insertBehindDelete(1);
    awaitAbsence(1);
    awaitDelivery();
    afterTheDelete.commit();
    awaitPrice(1, 7);

    awaitDelivery();
    Fault slowDelete = proxy.holdNext(bulkWith("\"delete\""));
    Session beforeTheDelete = insertBehindDelete(2);
    slowDelete.awaitRequest();
    beforeTheDelete.commit();
    awaitPrice(2, 7);
    slowDelete.release();
    awaitDelivery();

    // The batch that sent this delete is lost, and its successor finds the new row.
    Fault orphanedDelete = proxy.holdNext(bulkWith("\"delete\""));
    Session beforeTheRetry = insertBehindDelete(3);
    orphanedDelete.awaitRequest();
    beforeTheRetry.commit();
    db.column(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = user AND backend_xid IS NOT NULL");
    awaitDelivery();
    assertThat(orphanedDelete.release().get(0).body()).contains("version_conflict");

    gateway.stop();
    insertBehindDelete(4).commit();
    pgbell.ok("run", "--once");

    assertThat(List.of(priceOf(1), priceOf(2), priceOf(3), priceOf(4))).containsOnly(7);
  }

  @Test
  void aMovedDocumentLeavesNothingAtItsOldAddress() {
    follow(COLUMNS, source.setting(), "routing: shop", "settings: {number_of_shards: 3}");

    // Enough shops that some share a shard with the old one and some do not.
    db.execute("UPDATE product SET shop = 'shop ' || id WHERE id <= 20");
    assertRoutedByShop();

    db.execute(
        "UPDATE product SET shop = 'north' WHERE id <= 10; DELETE FROM product WHERE id IN (1, 11)");
    assertRoutedByShop();

    Fault late = proxy.holdNext(bulkWith("\"price\":20"));
    db.execute("UPDATE product SET price = 20 WHERE id > 30");
    late.awaitRequest();
    db.execute("UPDATE product SET price = 18, shop = 'shop ' || id WHERE id > 30");
    eventually(() -> assertHolds("products", EVERY_PRODUCT));
    late.release();
    assertRoutedByShop();
  }

  @Test
  void aHigherVersionInTheIndexDoesNotBlockAChange() {
    follow(COLUMNS, source.setting());

    plant("1", FAR_AHEAD, "{\"price\": 0}");
    db.execute("UPDATE product SET price = 5 WHERE id = 1");
    awaitPrice(1, 5);
    assertThat(versionOf(1)).isGreaterThan(FAR_AHEAD).isEven();

    plant("2", 2 * FAR_AHEAD, "{\"price\": 0}");
    db.execute("DELETE FROM product WHERE id = 2");
    awaitDelivery();

    overtake(42, "UPDATE product SET price = 18 WHERE id = 42", () -> awaitPrice(42, 18));
    assertHolds("products", EVERY_PRODUCT);
  }

  /** Holds a change to price 20 on its way, until a later change has arrived. */
  private void overtake(int id, String laterChange, Runnable awaitLaterChange) {
    Fault late = proxy.holdNext(bulkWith("\"price\":20"));
    db.execute("UPDATE product SET price = 20 WHERE id = ?", id);
    late.awaitRequest();
    db.execute(laterChange);
    awaitLaterChange.run();
    assertThat(late.release().get(0).body()).contains("version_conflict");
    awaitDelivery();
  }

  /** The open transaction of an insert whose row was stamped before the deleted row last was. */
  private Session insertBehindDelete(int id) {
    Session deleter = db.begin();
    Session inserter = db.begin();
    deleter.execute("UPDATE product SET price = 0 WHERE id = ?", id);
    CompletableFuture<Integer> insert =
        CompletableFuture.supplyAsync(
            () -> inserter.execute("INSERT INTO product VALUES (?, 'Successor', 7)", id));
    db.awaitBlocked(inserter);
    deleter.execute("UPDATE product SET price = 1 WHERE id = ?", id);
    deleter.execute("DELETE FROM product WHERE id = ?", id);
    deleter.commit();
    assertThat(insert.join()).isOne();
    return inserter;
  }

  private void awaitAbsence(int id) {
    eventually(() -> assertThat(search.get("products", id)).isEmpty());
  }

  private void assertRoutedByShop() {
    awaitDelivery();
    assertHolds("products", EVERY_PRODUCT);
    for (JsonNode hit :
        search.request("GET", "/{prefix}products/_search?size=100").ok().at("/hits/hits")) {
      assertThat(hit.path("_routing").asString())
          .isEqualTo(db.text("SELECT shop FROM product WHERE id = ?", hit.get("_id").asInt()));
    }
  }
}
