package dev.pgbell.adoption;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Cli;
import dev.pgbell.testing.Database;
import dev.pgbell.testing.InProcessCli;
import dev.pgbell.testing.PostgresAddress;
import dev.pgbell.testing.Program;
import dev.pgbell.testing.Sandbox;
import java.util.List;
import java.util.Map;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** pgbell beside the tools that a team already has. */
class OwnToolsIT {
  private static final String TABLES =
      """
      CREATE SCHEMA shop;
      CREATE TABLE shop.brand (id int PRIMARY KEY, name text);
      CREATE TABLE shop.item (id int PRIMARY KEY, brand_id int REFERENCES shop.brand, name text) PARTITION BY HASH (id);
      CREATE TABLE shop.item_0 PARTITION OF shop.item FOR VALUES WITH (MODULUS 2, REMAINDER 0);
      CREATE TABLE shop.item_1 PARTITION OF shop.item FOR VALUES WITH (MODULUS 2, REMAINDER 1);
      INSERT INTO shop.brand VALUES (1, 'Acme');
      INSERT INTO shop.item VALUES (1, 1, 'anvil');
      """;

  /** Its label holds what Flyway and psql would take for their own syntax. */
  private static final String PLAIN =
      """
      indexes:
        items:
          table: shop.item
          version: row_version
          columns: [id, name]
          fields:
            label: {sql: "'$${flyway} :psql \\\\q $$; é ' || item.name"}
      """;

  private static final String WITH_BRANDS =
      PLAIN
          + "  branded: {table: shop.item, columns: [id], embed: {brand: {table: shop.brand, value: name}}}\n";

  @AutoClose final Sandbox sandbox = Sandbox.create();
  final Database db = sandbox.db();
  final Cli pgbell = new InProcessCli(sandbox);

  @Test
  void theTeamsFlywayAppliesEachVersionOfTheFileAndReplaysThemOnANewDatabase() {
    String folder = sandbox.folder().toString();
    sandbox.write("V1__shop.sql", TABLES);
    flyway(db).migrate();
    sandbox.configure(PLAIN);
    pgbell.ok("migrate", "--write", folder);
    assertThat(flyway(db).migrate().migrationsExecuted).isEqualTo(1);
    assertChangesArrive();

    pgbell.ok("migrate", "--write", folder);
    assertThat(flyway(db).migrate().migrationsExecuted).as("for an unchanged file").isZero();

    sandbox.write("V2__stock.sql", "ALTER TABLE shop.item ADD stock int;");
    sandbox.configure(WITH_BRANDS);
    pgbell.ok("migrate", "--write", folder);
    assertThat(flyway(db).migrate().migrationsExecuted).isEqualTo(2);
    pgbell.ok("run", "--once");
    db.execute("UPDATE shop.brand SET name = 'Apex'");
    pgbell.ok("run", "--once");
    assertThat(sandbox.search().source("branded", 1).path("brand").asString()).isEqualTo("Apex");

    Database fresh = sandbox.own(Sandbox.create()).db();
    assertThat(flyway(fresh).migrate().migrationsExecuted).isEqualTo(3);
    String triggers =
        "SELECT tgrelid::regclass || ' ' || tgname FROM pg_trigger WHERE tgname LIKE '%pgbell%' ORDER BY 1";
    assertThat(fresh.column(triggers)).isNotEmpty().isEqualTo(db.column(triggers));
  }

  @Test
  void psqlAppliesTheScriptTwiceAndUninstallLeavesTheDumpAsItWas() {
    Program psql = Program.named("psql");
    db.execute(TABLES);
    String gateway = db.createRole("gateway").user();
    db.execute("GRANT SELECT ON shop.brand TO " + gateway);
    String before = dump();
    sandbox.configure(WITH_BRANDS);
    String script =
        sandbox
            .write("pgbell.sql", pgbell.ok("migrate", "--sql", "--grant", gateway).out())
            .toString();
    assertThat(dump()).isEqualTo(before);

    String url = db.address().url();
    assertThat(psql.run("--no-psqlrc", "--set=ON_ERROR_STOP=1", "--file", script, url).ok().err())
        .isEmpty();
    psql.run("--no-psqlrc", "--set=ON_ERROR_STOP=1", "--single-transaction", "--file", script, url)
        .ok();
    assertChangesArrive();
    pgbell.ok("migrate");
    assertThat(dump()).contains("row_version", "CREATE TRIGGER");

    pgbell.ok("uninstall", "--yes");
    assertThat(dump()).isEqualTo(before);
    assertThat(sandbox.search().count("items")).isEqualTo(1);
  }

  @Test
  void uninstallPassesOverCopiesOfTheVersionColumnThatItMayNotAlter() {
    db.execute(TABLES);
    sandbox.configure(PLAIN);
    pgbell.ok("migrate");
    db.session().execute("CREATE TEMPORARY TABLE scratch (LIKE shop.item INCLUDING COMMENTS)");
    db.superuser().execute("CREATE TABLE shop.archive (LIKE shop.item INCLUDING COMMENTS)");

    pgbell.ok("uninstall", "--yes");

    assertThat(
            db.column(
                "SELECT relname FROM pg_attribute JOIN pg_class ON oid = attrelid WHERE attname = 'row_version'"))
        .containsExactlyInAnyOrder("scratch", "archive");
  }

  @Test
  void theEnvironmentNamesTheDatabaseAsItDoesForPsql() {
    db.execute(TABLES);
    PostgresAddress at = db.address();
    Map<String, String> variables =
        Map.of(
            "PGHOST",
            at.host(),
            "PGPORT",
            "" + at.port(),
            "PGDATABASE",
            at.database(),
            "PGUSER",
            at.user(),
            "PGPASSWORD",
            at.password());
    String login = "postgresql://" + at.user() + ":" + at.password() + "@";
    List<Map<String, String>> environments =
        List.of(
            variables,
            Map.of(
                "DATABASE_URL",
                at.url(),
                "PGDATABASE",
                "other",
                "PGUSER",
                "other",
                "PGSSLMODE",
                ""),
            Map.of(
                "DATABASE_URL",
                at.url().replace(":" + at.password(), ""),
                "PGPASSWORD",
                at.password()),
            Map.of("DATABASE_URL", at.url().replace("postgres://", "postgresql+psycopg2://")),
            Map.of(
                "DATABASE_URL", at.jdbcUrl() + "?user=" + at.user() + "&password=" + at.password()),
            Map.of(
                "DATABASE_URL",
                login + "?host=" + at.host() + "&port=" + at.port() + "&dbname=" + at.database()));
    for (Map<String, String> environment : environments) {
      Cli cli =
          new InProcessCli(sandbox).withEnv("ELASTICSEARCH_URL", sandbox.search().url().toString());
      environment.forEach(cli::withEnv);
      String file = sandbox.write("proposed.yml", cli.ok("init", "shop.brand").out()).toString();
      assertThat(cli.ok("preview", "brand", "1", "-c", file).out()).contains("Acme");
    }
    assertThat(pgbell.withEnv("DATABASE_URL", "").run("init", "shop.brand").hasStatus(2).err())
        .contains("Set DATABASE_URL");
  }

  private void assertChangesArrive() {
    pgbell.ok("run", "--once");
    db.execute("UPDATE shop.item SET name = 'rocket'");
    pgbell.ok("run", "--once");
    assertThat(sandbox.search().source("items", 1).path("label").asString())
        .isEqualTo("${flyway} :psql \\q $$; é rocket");
  }

  private Flyway flyway(Database database) {
    PostgresAddress at = database.address();
    return Flyway.configure()
        .dataSource(at.jdbcUrl(), at.user(), at.password())
        .locations("filesystem:" + sandbox.folder())
        .load();
  }

  /** Without the random key that pg_dump puts around its output. */
  private String dump() {
    return Program.postgresClient("pg_dump", db)
        .run("--schema-only", db.address().url())
        .ok()
        .out()
        .replaceAll("(?m)^\\\\(un)?restrict .*", "");
  }
}
