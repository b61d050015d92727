package dev.pgbell.harmless;

import static dev.pgbell.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Command;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** The server keeps the plan that reads a few rows, while the tables change under it. */
class KeptPlansIT extends Application {
  private static final int GROWN = 10_000;

  @Test
  void aTableThatOutgrowsItsStatisticsIsNotScanned() {
    db.execute("ALTER TABLE item SET (autovacuum_enabled = false); ANALYZE item");
    Command gateway = follow();
    deliverChanges();

    db.execute(
        """
        INSERT INTO item SELECT n FROM generate_series(100, %d) n;
        DELETE FROM pgbell.staging WHERE origin = pg_current_xact_id()\
        """
            .formatted(GROWN));
    deliverChanges();

    // A session reports what it has read when it ends, if not before.
    gateway.stop();
    eventually(() ->
        assertThat(
                db.rows(
                    "SELECT FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'pgbell'"))
            .isEmpty());
    assertThat(db.number("SELECT seq_tup_read FROM pg_stat_user_tables WHERE relname = 'item'"))
        .isLessThan(GROWN / 2);
  }

  @Test
  void aTableThatTakesAnothersNameIsReadInItsPlace() {
    follow();
    deliverChanges();

    db.execute(
        """
        CREATE TABLE fresh (LIKE item INCLUDING ALL); INSERT INTO fresh VALUES (1, 'fresh');
        ALTER TABLE item RENAME TO retired; ALTER TABLE fresh RENAME TO item\
        """);
    pgbell.ok("migrate");

    awaitItems();
    deliverChanges();
  }

  /** Several, so that each of the gateway's connections is likely to have its turn. */
  private void deliverChanges() {
    for (int i = 0; i < 5; i++) {
      String name = UUID.randomUUID().toString();
      db.execute("UPDATE item SET name = '" + name + "' WHERE id = 1");
      eventually(
          () -> assertThat(search.source("items", 1).path("name").asString()).isEqualTo(name));
    }
  }
}
