package dev.pgbell.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Command;
import dev.pgbell.testing.Session;
import dev.pgbell.testing.Waiting;
import java.util.List;
import org.junit.jupiter.api.Test;

class MigrateIT extends ProductScenario {
  /** A trigger's {@code xmin} changes when it is replaced, even by an equal one. */
  private static final String INSTALLED =
      """
      SELECT tgname || xmin FROM pg_trigger WHERE tgrelid = 'product'::regclass
      UNION ALL SELECT pg_get_functiondef(oid) FROM pg_proc WHERE pronamespace = 'pgbell'::regnamespace
      UNION ALL SELECT 'generation ' || id FROM pgbell.generation
      ORDER BY 1
      """;

  @Test
  void aSecondMigrationChangesNothingAndTakesNoLock() {
    configure(COLUMNS, "version: row_version");
    pgbell.ok("migrate");
    assertThat(
            db.column(
                "SELECT coalesce(version, description) FROM pgbell.flyway_schema_history WHERE success"))
        .contains("1", "triggers");
    assertThat(db.text("SELECT current_setting('is_superuser')")).isEqualTo("off");
    assertThat(db.column("SELECT extname FROM pg_extension")).containsExactly("plpgsql");
    List<String> installed = db.column(INSTALLED);
    db.begin().execute("UPDATE product SET price = 1 WHERE id = 1");

    pgbell.ok("migrate");

    assertThat(db.column(INSTALLED)).hasSizeGreaterThan(3).isEqualTo(installed);
  }

  @Test
  void writersGoOnWhileMigrateWaitsForABusyTable() {
    configure(COLUMNS, "version: row_version");
    Session report = db.begin();
    report.execute("UPDATE product SET price = 1 WHERE id = 1");
    Command migrate = pgbell.start("migrate");

    Session writer = db.session();
    writer.execute("SET statement_timeout = '1500ms'");
    for (int attempt = 0; attempt < 2; attempt++) {
      Waiting.await()
          .until(() ->
              db.number(
                      "SELECT count(*) FROM pg_locks WHERE relation = 'product'::regclass AND NOT granted")
                  > 0);
      writer.execute("UPDATE product SET price = price + 1 WHERE id = 2");
    }
    assertThat(migrate.isRunning()).isTrue();

    report.commit();
    migrate.awaitExit().ok();
    pgbell.ok("run", "--once");
    assertHolds("products", EVERY_PRODUCT);
  }
}
