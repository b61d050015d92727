package dev.pgbell.harmless;

import static dev.pgbell.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Cli;
import dev.pgbell.testing.Command;
import dev.pgbell.testing.Database;
import dev.pgbell.testing.Documents;
import dev.pgbell.testing.InProcessCli;
import dev.pgbell.testing.PostgresAddress;
import dev.pgbell.testing.Sandbox;
import dev.pgbell.testing.Search;
import dev.pgbell.testing.Sql;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;

/** An application's database, with two indexes that a gateway fills under the granted role. */
public abstract class Application {
  protected static final String INDEXES =
      """
      indexes:
        items:
          table: item
          columns: [id, name]
          version: row_version
        notes:
          table: note
          columns: [id, body]
      """;

  @AutoClose protected final Sandbox sandbox;
  protected final Database db;
  protected final Search search;
  protected final PostgresAddress gatewayRole;
  protected final Cli pgbell;

  protected Application() {
    this(Sandbox.create());
  }

  protected Application(Sandbox sandbox) {
    this.sandbox = sandbox;
    db = sandbox.db();
    search = sandbox.search();
    gatewayRole = sandbox.useGrantedRole();
    pgbell = new InProcessCli(sandbox);
    db.execute(
        """
        CREATE TABLE item (id integer PRIMARY KEY, name text, stock integer DEFAULT 0);
        CREATE TABLE note (id integer PRIMARY KEY, body text);
        INSERT INTO item SELECT n, n * 10 FROM generate_series(1, 20) n;
        INSERT INTO note VALUES (1, 'first')\
        """);
  }

  /** Migrates and loads, and leaves no gateway running. */
  protected void load() {
    sandbox.configure(INDEXES);
    pgbell.ok("run", "--migrate", "--once");
  }

  protected Command follow() {
    load();
    return pgbell.start("run");
  }

  /** The sandbox's file, for another way into PostgreSQL. */
  protected String fileFor(String postgresUrl, String prefix) {
    return sandbox
        .write(
            UUID.randomUUID() + ".yml",
            "postgres: {url: '%s'}\nelasticsearch: {url: '%s', prefix: %s}\n%s"
                .formatted(postgresUrl, search.url(), prefix, INDEXES))
        .toString();
  }

  protected String fileFor(String postgresUrl) {
    return fileFor(postgresUrl, search.prefix());
  }

  protected void assertItemsEqual(String index, Sql database) {
    Documents.assertSame(
        Documents.without(search.documents(index), "row_version"),
        database.documents("SELECT id, json_build_object('id', id, 'name', name) FROM item"));
  }

  protected void awaitItems() {
    eventually(() -> assertItemsEqual("items", db));
  }

  /** Changes the other index's row, and waits until that has arrived. */
  protected void assertNotesFlow() {
    String body = UUID.randomUUID().toString();
    db.execute("UPDATE note SET body = ?", body);
    eventually(() -> assertThat(search.source("notes", 1).path("body").asString()).isEqualTo(body));
  }

  protected void awaitSleepingGateway() {
    eventually(() -> assertThat(isBellHeld()).isTrue());
  }

  protected boolean isBellHeld() {
    return db.number(
            """
            SELECT count(*) FROM pg_locks JOIN pg_database d ON d.oid = database AND datname = current_database()
            WHERE locktype = 'advisory' AND mode = 'ExclusiveLock' AND (classid::bigint << 32 | objid::bigint) = pgbell.bell()\
            """)
        > 0;
  }
}
