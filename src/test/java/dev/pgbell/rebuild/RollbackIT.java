package dev.pgbell.rebuild;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RollbackIT extends RebuildScenario {
  RollbackIT() {
    sandbox.useGrantedRole();
  }

  @Test
  void theOldGenerationFollowsItsOwnTableUntilItIsPruned() {
    follow(COLUMNS);
    assertThat(pgbell.run("rollback", "products").hasStatus(1).err()).contains("products");
    db.execute(
        "CREATE TABLE item (id integer PRIMARY KEY, label text); INSERT INTO item VALUES (1, 'One')");
    sandbox.configure("indexes: {products: {table: item}}");
    pgbell.ok("migrate");
    pgbell.ok("rebuild", "products");
    assertThat(pgbell.ok("status").out()).contains("prune");

    db.execute(
        "DELETE FROM product WHERE id = 1; UPDATE product SET price = 2; INSERT INTO item VALUES (2, 'Two')");
    pgbell.ok("rollback", "products");
    assertServing(FIRST);
    awaitDelivery();
    assertHolds("products", EVERY_PRODUCT);

    pgbell.ok("promote", "products");
    pgbell.ok("prune", "products");
    assertHolds("products", "TABLE item");
    assertThat(search.indices()).containsExactly(SECOND);
    assertThat(pgbell.ok("status").out()).doesNotContain("prune");

    pgbell.ok("migrate");
    assertThat(db.column("SELECT tgname FROM pg_trigger WHERE tgrelid = 'product'::regclass"))
        .isEmpty();
  }

  @Test
  void anOldGenerationThatLostAColumnHoldsUpNothingButTheRollback() {
    follow(NEW_COLUMNS);
    redefine(COLUMNS);
    pgbell.ok("rebuild", "products");

    db.execute("ALTER TABLE product DROP COLUMN shop");
    db.execute("UPDATE product SET price = 7 WHERE id = 42");
    pgbell.ok("wait");
    assertThat(priceOf(42)).isEqualTo(7);
    pgbell.ok("verify", "products");
    pgbell.ok("run", "--migrate", "--once");

    assertThat(pgbell.run("rollback", "products").hasStatus(1).err()).contains("shop");
    assertThat(pgbell.ok("status").out())
        .contains("can no longer be kept current")
        .doesNotContain("pgbell rebuild");
    assertServing(SECOND);

    pgbell.ok("prune", "products");
    awaitDelivery();
    assertThat(search.indices()).containsExactly(SECOND);
  }
}
