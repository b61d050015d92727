package dev.pgbell.harmless;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Database;
import dev.pgbell.testing.Program;
import dev.pgbell.testing.Sandbox;
import org.junit.jupiter.api.Test;

/** Dumps of a database that has pgbell in it, restored in its place and beside it. */
class CopiesIT extends Application {
  @Test
  void aDumpRestoredInPlaceTakesTheIndexBackWithIt() {
    load();
    db.execute("UPDATE item SET name = 'in the backlog' WHERE id = 1");
    String dump = dump();
    db.execute(
        "UPDATE item SET name = 'after the dump'; INSERT INTO item VALUES (50, 'lost'); DELETE FROM item WHERE id = 2");
    pgbell.ok("run", "--once");

    Program.postgresClient("pg_restore", db)
        .run("--clean", "--exit-on-error", "-d", db.address().url(), dump)
        .ok();
    db.execute("UPDATE item SET name = 'after the restore' WHERE id = 3");
    pgbell.ok("run", "--once");

    assertItemsEqual("items", db);
    assertThat(search.source("items", 1).path("name").asString()).isEqualTo("in the backlog");
    assertThat(search.indicesBehind("items")).containsExactly("items_000001");
    pgbell.ok("check");
  }

  @Test
  void aCopyLeavesTheOriginalsIndexAloneAndGetsItsOwnUnderAnotherPrefix() {
    load();
    Database copy = sandbox.own(Sandbox.create()).db();
    Program.postgresClient("pg_restore", db)
        .run("--no-owner", "--no-acl", "--exit-on-error", "-d", copy.address().url(), dump())
        .ok();
    copy.execute("UPDATE item SET name = 'staging'; DELETE FROM item WHERE id > 10");

    String careless = fileFor(copy.address().url());
    assertThat(pgbell.run("run", "--once", "-c", careless).hasStatus(1).err()).contains("prefix");
    pgbell.run("prune", "items", "-c", careless);
    assertItemsEqual("items", db);
    assertThat(search.indicesBehind("items")).containsExactly("items_000001");

    pgbell.ok("run", "--once", "-c", fileFor(copy.address().url(), search.prefix() + "staging_"));
    assertItemsEqual("staging_items", copy);
    db.execute("UPDATE item SET name = 'production' WHERE id = 1");
    pgbell.ok("run", "--once");
    assertItemsEqual("items", db);
  }

  private String dump() {
    String file = sandbox.folder().resolve("dump").toString();
    Program.postgresClient("pg_dump", db).run("-Fc", "-f", file, db.address().url()).ok();
    return file;
  }
}
