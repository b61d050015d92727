package dev.pgbell.security;

import static dev.pgbell.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgbell.harmless.Application;
import dev.pgbell.testing.Command;
import dev.pgbell.testing.PostgresAddress;
import dev.pgbell.testing.Result;
import dev.pgbell.testing.Servers;
import dev.pgbell.testing.Session;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the gateway's role and the application's writers can and cannot do. */
class RolesIT extends Application {
  @Test
  void theGrantedRoleRunsEveryCommandOfADatabaseThatGivesNothingToThePublic() {
    db.execute(
        "REVOKE ALL ON DATABASE "
            + db.address().database()
            + " FROM PUBLIC; CREATE TABLE payroll (amount integer)");
    db.superuser()
        .execute(
            "REVOKE ALL ON SCHEMA public FROM PUBLIC; GRANT ALL ON SCHEMA public TO "
                + db.address().user());
    sandbox.configure(INDEXES + "    where: body <> ''\n");
    for (String command :
        List.of(
            "run --migrate --once",
            "check",
            "status",
            "wait",
            "preview notes",
            "resync items --ids 1,99",
            "resync items --where true",
            "verify items --repair",
            "rebuild items",
            "rollback items",
            "promote items",
            "prune items",
            "parked list",
            "parked retry")) {
      pgbell.ok(command.split(" ", -1));
    }
    assertItemsEqual("items", db);

    assertDenied(
        gatewayRole,
        "SELECT FROM payroll",
        "UPDATE item SET name = ''",
        "DELETE FROM item",
        "CREATE TABLE pgbell.mine ()",
        "UPDATE pgbell.definition SET plan = '{}'",
        "DELETE FROM pgbell.definition",
        "DELETE FROM pgbell.capture",
        "UPDATE pgbell.installation SET format = 2");
  }

  @Test
  void aWriterNeedsNoNewRightAndGainsNone() {
    PostgresAddress writer = db.createRole("writer");
    db.execute("GRANT INSERT ON item TO " + writer.user());
    load();
    try (Session session = writer.connect()) {
      session.execute(
          "CREATE TEMPORARY TABLE staging (); INSERT INTO item VALUES (77, 'from a writer')");
    }
    pgbell.ok("run", "--once");
    assertItemsEqual("items", db);

    db.execute("GRANT USAGE ON SCHEMA pgbell TO " + writer.user());
    // The status view counts the backlog through a function, which tells nothing else.
    assertThat(
            db.column(
                "SELECT proname FROM pg_proc WHERE pronamespace = 'pgbell'::regnamespace AND prosecdef AND has_function_privilege(?::name, oid, 'EXECUTE')",
                writer.user()))
        .isSubsetOf("backlog");
    assertDenied(
        writer,
        "SELECT FROM pgbell.staging",
        "SELECT FROM pgbell.definition",
        "SELECT FROM pgbell.parked",
        "SELECT pgbell.survey('1s')",
        "SELECT pgbell.claim(1, 0, 0, now(), now(), true, 1)",
        "SELECT pgbell.stage_reconcile(1)",
        "SELECT pgbell.resync('items', ARRAY[1])");
  }

  @Test
  void aTriggerRunsNoneOfTheTableOwnersCodeWithTheRightsOfWhoeverMigrated() {
    pgbell.ok(
        "migrate", "-c", fileFor(Servers.shared().postgres().in(db.address().database()).url()));
    db.execute(
        """
        CREATE TABLE caller (role name);
        CREATE TYPE code AS ENUM ('1', '2');
        CREATE FUNCTION to_text(code) RETURNS text LANGUAGE sql AS $$ INSERT INTO public.caller VALUES (current_user) RETURNING '1' $$;
        CREATE FUNCTION to_bigint(code) RETURNS bigint LANGUAGE sql AS 'SELECT public.to_text($1)::bigint';
        CREATE FUNCTION to_object(code) RETURNS json LANGUAGE sql AS 'SELECT public.to_text($1)::json';
        CREATE CAST (code AS text) WITH FUNCTION to_text AS IMPLICIT;
        CREATE CAST (code AS bigint) WITH FUNCTION to_bigint AS IMPLICIT;
        CREATE CAST (code AS json) WITH FUNCTION to_object;
        DELETE FROM item WHERE id > 1;
        ALTER TABLE item ALTER id TYPE code USING '1', ALTER row_version DROP DEFAULT, ALTER row_version TYPE code USING '1';
        """);
    db.session()
        .execute(
            "UPDATE item SET id = '2'; ALTER TABLE item DROP name; UPDATE item SET id = '1'; DELETE FROM item");

    assertThat(db.column("SELECT role FROM caller WHERE role <> current_user")).isEmpty();
    assertThat(db.superuser().rows("SELECT FROM pgbell.staging WHERE keys = '{2}'")).isNotEmpty();
  }

  @Test
  void rowLevelSecurityIsAnErrorWithItsFixAndNeverAnEmptyIndex() {
    String hide = "ALTER TABLE item ENABLE ROW LEVEL SECURITY";
    db.execute(hide);
    sandbox.configure(INDEXES);
    assertThat(pgbell.run("run", "--migrate", "--once").hasStatus(1).err())
        .contains("row-level security", "BYPASSRLS");
    assertThat(search.indicesBehind("items")).isEmpty();

    db.execute("ALTER TABLE item DISABLE ROW LEVEL SECURITY");
    Command gateway = follow();
    assertNotesFlow();
    db.execute(hide + "; UPDATE item SET name = 'hidden' WHERE id < 5");
    eventually(() -> assertThat(pgbell.run("status").out()).contains("Paused", "BYPASSRLS"));
    for (String command :
        List.of("check", "verify items --repair", "resync items --ids 1", "preview items")) {
      Result refused = pgbell.run(command.split(" ", -1)).hasStatus(1);
      assertThat(refused.out() + refused.err()).as(command).contains("BYPASSRLS");
    }
    assertThat(search.count("items")).isEqualTo(20);

    gateway.stop().ok();
    pgbell.start("run");
    assertNotesFlow();

    db.superuser().execute("ALTER ROLE " + gatewayRole.user() + " BYPASSRLS");
    awaitItems();
  }

  private static void assertDenied(PostgresAddress role, String... statements) {
    try (Session session = role.connect()) {
      for (String statement : statements) {
        assertThatThrownBy(() -> session.execute(statement))
            .as(statement)
            .hasMessageContaining("permission denied");
      }
    }
  }
}
