package dev.pgbell.faults;

import static dev.pgbell.testing.Waiting.eventually;

import dev.pgbell.testing.InProcessCli;
import dev.pgbell.testing.Sandbox;
import dev.pgbell.testing.Search;
import dev.pgbell.testing.Sql;
import java.util.List;

/** A small table, indexed once with each version source. */
final class Items {
  static final List<String> NAMES = List.of("stamped", "plain");
  static final String INDEXES =
      """
      indexes:
        stamped: {table: item, columns: [id, price], version: row_version}
        plain: {table: item, columns: [id, price]}
      """;

  /** An update, a delete and an insert. */
  static final String CHANGES =
      "UPDATE item SET price = 11 WHERE id = 1; DELETE FROM item WHERE id = 2; INSERT INTO item VALUES (100, 40)";

  private Items() {}

  /** Leaves no gateway running. */
  static void load(Sandbox sandbox) {
    sandbox
        .db()
        .execute(
            """
            CREATE TABLE item (id integer PRIMARY KEY, price integer);
            INSERT INTO item SELECT n, 10 * n FROM generate_series(1, 20) n
            """);
    sandbox.configure(INDEXES);
    new InProcessCli(sandbox).ok("run", "--migrate", "--once");
  }

  static void awaitInStep(Sandbox sandbox) {
    awaitInStep(sandbox.search(), sandbox.db());
  }

  static void awaitInStep(Search search, Sql db) {
    eventually(() ->
        NAMES.forEach(
            index -> Oracle.assertHolds(search, index, db, "SELECT id, price FROM item")));
  }
}
