package dev.pgbell.capture;

import dev.pgbell.plan.catalog.Catalog;
import dev.pgbell.postgres.Database;
import dev.pgbell.store.Installation;
import dev.pgbell.store.Triggers;
import dev.pgbell.support.Lists;
import java.util.List;

/** Takes away all that pgbell added to the database, without making writers wait. */
public final class Uninstaller {
  private Uninstaller() {}

  /** Can be run again after a failure. Returns whether there was anything to remove. */
  public static boolean uninstall(Database database) throws InterruptedException {
    if (!database.ask(
        session -> session.ask("SELECT to_regnamespace('pgbell') IS NOT NULL AS yes"))) {
      return false;
    }
    if (database.ask(Installation::exists)) {
      database.change(session ->
          session.execute("DELETE FROM pgbell.generation; DELETE FROM pgbell.definition"));
      Triggers.attach(database);
      database.change(session ->
          session
              .query("SELECT statement FROM pgbell.revocation", row -> row.text("statement"))
              .forEach(session::execute));
    }
    // CREATE TABLE ... LIKE copies the column with its comment, perhaps out of this role's reach.
    List<String> columns =
        database.ask(session ->
            session.query(
                """
                SELECT format('ALTER TABLE %s DROP COLUMN %I', attrelid::regclass, attname) AS statement
                FROM pg_description JOIN pg_attribute ON (attrelid, attnum) = (objoid, objsubid)
                JOIN pg_class c ON c.oid = attrelid
                WHERE classoid = 'pg_class'::regclass AND description = ? AND attinhcount = 0
                  AND relpersistence <> 't' AND pg_has_role(relowner, 'USAGE') AND has_schema_privilege(relnamespace, 'USAGE')
                """,
                row -> row.text("statement"), Catalog.VERSION_COMMENT));
    for (String statement : Lists.concat(columns, List.of("DROP SCHEMA pgbell CASCADE"))) {
      Triggers.patiently(() ->
          database.transaction(session -> {
            session.execute("SET LOCAL lock_timeout = '100ms'; " + statement);
            return true;
          }));
    }
    return true;
  }
}
