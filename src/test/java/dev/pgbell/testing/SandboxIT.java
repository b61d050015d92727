package dev.pgbell.testing;

import static dev.pgbell.testing.Json.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SandboxIT {
  @AutoClose final Sandbox sandbox = Sandbox.create();
  final Database db = sandbox.db();
  final Search search = sandbox.search();

  @Test
  void theOwnerIsNoSuperuserAndNeedsItsPassword() {
    assertThat(db.text("SHOW is_superuser")).isEqualTo("off");
    assertThat(
            db.superuser()
                .text("SELECT rolpassword FROM pg_authid WHERE rolname = ?", db.address().user()))
        .startsWith("SCRAM-SHA-256");
    assertThatThrownBy(() -> db.address().as(db.address().user(), "wrong").connect())
        .hasMessageContaining("password authentication failed");
  }

  @Test
  void aTransactionBlocksAnotherUntilItCommits() {
    db.execute("CREATE TABLE item (id int PRIMARY KEY); INSERT INTO item VALUES (1)");
    Session deleting = db.begin();
    deleting.execute("DELETE FROM item");
    Session inserting = db.session();
    var insert =
        CompletableFuture.supplyAsync(() -> inserting.execute("INSERT INTO item VALUES (?)", 1));

    db.awaitBlocked(inserting);
    deleting.commit();

    assertThat(insert.join()).isEqualTo(1);
  }

  @Test
  void documentsKeepEveryDigitAndCompareWithSql() {
    String source = "{\"price\": 0.12345678901234567890123}";
    search
        .request("PUT", "/{prefix}items/_doc/a%2Fb%20c?version=8&version_type=external", source)
        .ok();

    assertThat(search.get("items", "a/b c"))
        .contains(new Search.Document(search.prefix() + "items", 8, json(source)));
    assertThat(search.get("items", "other")).isEmpty();
    Documents.assertSame(search.documents("items"), db.documents("SELECT 'a/b c', ?", source));
    assertThatThrownBy(() ->
            Documents.assertSame(
                search.documents("items"),
                db.documents("SELECT 'a/b c', ?", source.replace("123}", "124}"))))
        .hasMessageContaining("1 documents differ");
  }

  @Test
  void closingRemovesAllThatItOwnedAndNothingElse() {
    search.request("PUT", "/{prefix}kept").ok();
    Sandbox other = Sandbox.create();
    other
        .search()
        .request("PUT", "/{prefix}items_1", "{\"aliases\": {\"{prefix}items\": {}}}")
        .ok();
    assertThat(other.search().indicesBehind("items")).containsExactly("items_1");
    other
        .db()
        .begin()
        .execute("GRANT USAGE ON SCHEMA public TO " + other.db().createRole("reader").user());

    other.close();

    assertThat(other.search().indices()).isEmpty();
    assertThat(
            db.column(
                "SELECT rolname FROM pg_roles WHERE starts_with(rolname, ?)",
                other.db().address().database()))
        .isEmpty();
    assertThat(Files.exists(other.folder())).isFalse();
    assertThat(search.indices()).containsExactly("kept");
  }

  @Test
  void pagilaBelongsToTheOwner() {
    Pagila.load(db);

    assertThat(db.number("SELECT count(*) FROM film")).isEqualTo(1000);
    assertThat(db.number("SELECT count(*) FROM rental")).isEqualTo(16044);
    assertThat(db.column("SELECT DISTINCT tableowner FROM pg_tables WHERE schemaname = 'public'"))
        .containsExactly(db.address().user());
  }

  @Test
  void theShopHasTheSizeAskedFor() {
    Shop.load(db, 50);

    assertThat(db.number("SELECT count(*) FROM product")).isEqualTo(50);
    assertThat(db.number("SELECT count(*) FROM product_tag")).isEqualTo(150);
  }
}
