package dev.pgbell.harmless;

import static dev.pgbell.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Result;
import dev.pgbell.testing.Session;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The application migrates as it pleases, beside a running gateway. */
class SchemaChangesIT extends Application {
  /** One session throughout, so that the triggers' cached plans go stale. */
  private final Session application = db.session();

  @Test
  void noChangeOfAColumnIsBlockedOrFailsAWrite() {
    follow();
    application.execute("SET lock_timeout = '10s'");
    write("item", "id");
    for (String change :
        List.of(
            "ALTER name TYPE varchar(80)",
            "ALTER id TYPE bigint",
            "ALTER name TYPE integer USING name::integer",
            "ALTER name TYPE json USING to_json(name)",
            "ALTER name TYPE text",
            "ALTER id TYPE numeric",
            "ALTER id TYPE integer",
            "ALTER row_version TYPE numeric",
            "DROP name, ADD name text DEFAULT '7'",
            "DROP id, ADD id serial PRIMARY KEY",
            "DROP stock")) {
      application.execute("ALTER TABLE item " + change);
      write("item", "id");
    }
    awaitItems();

    application.execute("ALTER TABLE item DROP row_version");
    write("item", "id");
    assertNamed("row-version column", "pgbell migrate");
    pgbell.ok("migrate");
    awaitItems();

    application.execute("ALTER TABLE item DROP id, DROP name");
    application.execute(
        "INSERT INTO item DEFAULT VALUES; UPDATE item SET row_version = 0; DELETE FROM item; TRUNCATE item");
    assertNotesFlow();
  }

  @Test
  void aRenamedColumnPausesOnlyItsIndexWhichKeepsItsBacklog() {
    follow();
    application.execute(
        "ALTER TABLE item RENAME name TO title; UPDATE item SET title = '5' WHERE id <= 3");
    assertNamed("Paused", "does not exist", "pgbell rebuild items");
    assertNotesFlow();
    assertThat(db.number("SELECT backlog FROM pgbell.status WHERE index_name = 'items'"))
        .isGreaterThanOrEqualTo(3);
    assertThat(db.text("SELECT problem FROM pgbell.status WHERE index_name = 'notes'")).isNull();
    assertThat(search.count("items")).isEqualTo(20);

    application.execute(
        "ALTER TABLE item RENAME title TO name; ALTER TABLE item RENAME id TO code");
    write("item", "code");
    application.execute("ALTER TABLE item RENAME code TO id");
    awaitItems();
    eventually(() -> pgbell.ok("check"));
  }

  @Test
  void aTableThatIsRenamedDroppedAndMadeAgainIsReportedAndThenReconciled() {
    follow();
    application.execute("ALTER TABLE item RENAME TO article");
    write("article", "id");
    assertNamed("public.item is gone", "pgbell migrate");
    assertNotesFlow();
    assertThat(search.count("items")).isEqualTo(20);
    application.execute("ALTER TABLE article RENAME TO item");
    awaitItems();

    application.execute(
        "DROP TABLE item; CREATE TABLE item (id integer PRIMARY KEY, name text); INSERT INTO item VALUES (1, 'anew'), (99, 'more')");
    assertNamed("missing or disabled", "pgbell migrate");
    pgbell.ok("migrate");
    awaitItems();
  }

  @Test
  void theGapLeftByADisabledOrDroppedTriggerIsReconciled() {
    load();
    application.execute("ALTER TABLE item DISABLE TRIGGER USER");
    write("item", "id");
    application.execute("ALTER TABLE item ENABLE TRIGGER USER");
    pgbell.ok("run", "--once");
    assertItemsEqual("items", db);

    db.column(
            "SELECT format('DROP TRIGGER %I ON item', tgname) FROM pg_trigger WHERE tgrelid = 'item'::regclass")
        .forEach(application::execute);
    write("item", "id");
    assertNamed("missing or disabled", "pgbell migrate");
    pgbell.ok("run", "--migrate", "--once");
    assertItemsEqual("items", db);
    pgbell.ok("check");
  }

  /** An insert, an update and a delete, whatever types the columns have by now. */
  private void write(String table, String key) {
    application.execute(
        """
        INSERT INTO %1$s (%2$s, name) SELECT max(%2$s) + 1, '1' FROM %1$s;
        UPDATE %1$s SET name = '%3$d' WHERE %2$s %% 2 = 0;
        DELETE FROM %1$s WHERE %2$s = (SELECT min(%2$s) FROM %1$s)\
        """
            .formatted(table, key, application.number("SELECT max(" + key + ") FROM " + table)));
  }

  private void assertNamed(String... words) {
    eventually(() -> assertThat(pgbell.run("status").out()).contains(words));
    Result check = pgbell.run("check");
    assertThat(check.status()).isNotZero();
    assertThat(check.out() + check.err()).contains(words);
  }
}
