package dev.pgbell.gateway;

import static dev.pgbell.testing.HttpProxy.bulkWith;
import static dev.pgbell.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Command;
import dev.pgbell.testing.Fault;
import dev.pgbell.testing.JarCli;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** {@code run}, {@code status} and {@code wait}, as scripts and supervisors use them. */
class CommandsIT extends ProductScenario {
  CommandsIT() {
    sandbox.useGrantedRole();
  }

  @Test
  void statusShowsTheBacklogThatRunOnceThenDelivers() {
    load(COLUMNS);
    assertHolds("products", EVERY_PRODUCT);
    db.execute("UPDATE product SET price = 1 WHERE id <= 3");

    JsonNode behind = status();
    assertThat(behind.get("name").asString()).isEqualTo("products");
    assertThat(behind.get("backlog").asInt()).isEqualTo(3);
    assertThat(behind.get("lag_seconds").isNumber()).isTrue();
    assertThat(behind.get("generations")).hasSize(1);
    assertThat(pgbell.ok("status").out()).containsPattern("products: .*backlog 3,");

    pgbell.ok("run", "--once");

    assertHolds("products", EVERY_PRODUCT);
    assertThat(status().get("backlog").asInt()).isZero();
  }

  @Test
  void runOnceFailsWhileADocumentIsParked() {
    load(COLUMNS, "mappings: {properties: {price: {type: short}}}");
    db.execute(
        "UPDATE product SET price = 40000 WHERE id = 1; UPDATE product SET price = 2 WHERE id = 2");

    assertThat(pgbell.run("run", "--once").hasStatus(1).err()).contains("parked");
    assertThat(status().get("parked").asInt()).isOne();
    assertThat(priceOf(2)).isEqualTo(2);

    db.execute("UPDATE product SET price = 400 WHERE id = 1");
    pgbell.ok("run", "--once");
    assertHolds("products", EVERY_PRODUCT);
  }

  @Test
  void waitReturnsWhenEarlierCommitsAreSearchableAndNotBefore() {
    follow(COLUMNS, "settings: {refresh_interval: 1h}");
    Fault slow = proxy.holdNext(bulkWith("Teapot"));
    db.execute("UPDATE product SET name = 'Teapot' WHERE id = 42");
    slow.awaitRequest();
    db.begin().execute("UPDATE product SET name = 'Never committed' WHERE id = 1");

    assertThat(pgbell.run("wait", "--timeout", "300ms").hasStatus(1).err()).contains("products");
    slow.release();
    pgbell.ok("wait");

    assertThat(
            search
                .request("GET", "/{prefix}products/_count?q=name:teapot")
                .ok()
                .get("count")
                .asInt())
        .isOne();
  }

  @Test
  void sigtermFinishesTheBatchInHand() {
    load(COLUMNS);
    Fault inHand = proxy.holdNext(bulkWith("\"price\":20"));
    db.execute("UPDATE product SET price = 20 WHERE id = 42");
    Command gateway = new JarCli(sandbox).start("run");
    inHand.awaitRequest();

    gateway.signal("TERM");
    eventually(() -> assertThat(gateway.err()).containsIgnoringCase("stopping"));
    inHand.release();

    gateway.awaitExit().ok();
    assertThat(priceOf(42)).isEqualTo(20);
    assertThat(backlog()).isZero();
  }
}
