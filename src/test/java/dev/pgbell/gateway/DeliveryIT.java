package dev.pgbell.gateway;

import static dev.pgbell.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Command;
import dev.pgbell.testing.Fault;
import dev.pgbell.testing.HttpProxy;
import org.junit.jupiter.api.Test;

/** What holds while a request is on its way to the sink. */
class DeliveryIT extends ProductScenario {
  @Test
  void aFirstLoadSendsKeyRangesSideBySideAndIsServedOnlyWhenWhole() {
    growTo(12_000);
    configure(COLUMNS, "version: row_version");
    Fault loading = proxy.holdEvery(HttpProxy.Request::isBulk);

    Command gateway = pgbell.start("run", "--migrate", "--once");

    eventually(() -> assertThat(loading.caught()).hasSizeGreaterThan(1));
    assertThat(db.column("SELECT DISTINCT kind FROM pgbell.staging")).containsExactly("range");
    assertThat(status().get("state").asString()).isEqualTo("loading");
    assertThat(search.indicesBehind("products")).isEmpty();
    loading.release();
    gateway.awaitExit().ok();
    assertThat(search.indicesBehind("products")).containsExactly("products_000001");
    assertHolds("products", EVERY_PRODUCT);
  }

  @Test
  void aReferenceStaysClaimedUntilTheSinkConfirmsAndTheTableIsNotLocked() {
    follow(COLUMNS);
    Fault slow = proxy.holdNext(HttpProxy.Request::isBulk);
    db.execute("UPDATE product SET price = 20 WHERE id = 42");
    slow.awaitRequest();

    assertThat(backlog()).isOne();
    assertThat(db.rows("SELECT * FROM pgbell.staging FOR UPDATE SKIP LOCKED")).isEmpty();
    db.execute("SET LOCAL lock_timeout = '5s'; ALTER TABLE product ADD COLUMN note text");

    slow.release();
    awaitDelivery();
    assertThat(priceOf(42)).isEqualTo(20);
  }
}
