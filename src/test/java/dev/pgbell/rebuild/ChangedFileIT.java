package dev.pgbell.rebuild;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.gateway.Traffic;
import dev.pgbell.testing.Command;
import dev.pgbell.testing.Unchecked;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

class ChangedFileIT extends RebuildScenario {
  @Test
  void theStoredDefinitionServesUntilARebuild() {
    load(COLUMNS);
    redefine(NEW_COLUMNS);
    db.execute("UPDATE product SET price = 7 WHERE id = 42");

    pgbell.ok("run", "--once");
    assertHolds("products", EVERY_PRODUCT);
    assertThat(search.indices()).containsExactly(FIRST);
    assertThat(pgbell.ok("status").out()).contains("rebuild");

    pgbell.ok("run", "--once", "--rebuild");
    assertServing(SECOND);
    assertBothCurrent();
    assertThat(pgbell.ok("status").out()).doesNotContain("rebuild");

    pgbell.ok("run", "--once", "--rebuild");
    assertThat(search.indices()).containsExactly(FIRST, SECOND);
  }

  @Test
  void gatewaysWithTheOldAndTheNewFileRunSideBySide() {
    String oldFile =
        sandbox
            .write("old.yml", Unchecked.get(() -> Files.readString(configure(COLUMNS))))
            .toString();
    Command oldGateway = pgbell.start("run", "--migrate", "--rebuild", "-c", oldFile);
    awaitServing(FIRST);

    try (Traffic writers = writers(50)) {
      configure(NEW_COLUMNS);
      Command newGateway = pgbell.start("run", "--migrate", "--rebuild");
      awaitServing(SECOND);
      writers.awaitSteps(50);

      // A rolling deploy may restart an old instance after the new one has done its work.
      oldGateway.stop().ok();
      pgbell.start("run", "--migrate", "--rebuild", "-c", oldFile);
      writers.awaitSteps(100);
      newGateway.stop().ok();
    }
    db.execute("UPDATE product SET shop = 'south' WHERE id = 42");

    assertBothCurrent();
    assertServing(SECOND);
    assertThat(search.indices()).containsExactly(FIRST, SECOND);
  }

  @Test
  void anIndexThatLeftTheFileIsKeptCurrentAndReportedUntilItIsPruned() {
    sandbox.configure(
        "indexes: {products: {table: product, %s}, shops: {table: product, columns: [id, shop]}}"
            .formatted(COLUMNS));
    pgbell.ok("run", "--migrate", "--once");
    redefine(COLUMNS);
    db.execute("UPDATE product SET shop = 'south' WHERE id = 42");

    pgbell.ok("run", "--once");

    assertThat(backlog()).isZero();
    assertHolds("shops", "SELECT id, shop FROM product");
    assertThat(pgbell.ok("status").out()).contains("shops", "prune");

    pgbell.ok("prune", "shops");
    assertThat(pgbell.ok("status").out()).contains("shops", "--forget");
    assertThat(pgbell.run("prune", "products", "--forget").hasStatus(2).err())
        .contains("still in the file");
    pgbell.ok("prune", "shops", "--forget");
    db.execute("UPDATE product SET shop = 'west' WHERE id = 42");
    assertThat(backlog()).isZero();
    assertThat(search.count("shops")).isEqualTo(50);
  }
}
