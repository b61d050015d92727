package dev.pgbell.feeds;

import static dev.pgbell.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Fault;
import dev.pgbell.testing.HttpProxy;
import dev.pgbell.testing.Session;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PollIT extends RemoteProducts {
  private static final String POLL = "poll: {column: updated_at, every: 100ms, overlap: 2s}";
  private static final String SELDOM = "verify: {every: 24h}";

  @Test
  void aForeignTableIsFollowedAcrossRestartsAndItsDeletesAreFoundByVerify() {
    remote.execute("UPDATE product SET updated_at = 'infinity' WHERE id = 20");
    configure("product", POLL, SELDOM);
    pgbell.ok("run", "--migrate", "--once");
    assertInStep();
    pgbell.ok("check");

    long untouched = search.get("products", 9).orElseThrow().version();
    rename(remote, 2, "while down");
    remote.execute("INSERT INTO product VALUES (21, 'new')");
    pgbell.ok("run", "--once");
    assertInStep();
    assertThat(search.get("products", 9).orElseThrow().version()).isEqualTo(untouched);

    configure("product", "poll: {column: updated_at, every: 24h}", "verify: {every: 1s}");
    pgbell.start("run");
    remote.execute("DELETE FROM product WHERE id = 3");
    eventually(this::assertInStep);
    pgbell.ok("rebuild", "products");
    assertInStep();
  }

  @Test
  void aLateCommitIsFoundAndTwoGatewaysShareOneSchedule() {
    HttpProxy proxy = sandbox.proxySearch();
    configure("product", "poll: {column: updated_at, every: 100ms, overlap: 1h}", SELDOM);
    pgbell.ok("run", "--migrate", "--once");
    pgbell.start("run");
    pgbell.start("run");

    Session slow = remote.begin();
    rename(slow, 5, "late");
    rename(remote, 6, "prompt");
    pgbell.ok("wait");
    assertThat(nameOf(6)).isEqualTo("prompt");
    slow.commit();
    pgbell.ok("wait");
    assertThat(proxy.requests().stream().filter(HttpProxy.bulkWith("prompt"))).hasSize(1);
    assertThat(nameOf(5)).isEqualTo("Product 5");

    eventually(() -> {
      db.execute("UPDATE pgbell.poll_mark SET pending_since = pending_since - interval '1h'");
      assertInStep();
    });
  }

  /** {@code postgres_fdw} keeps one remote snapshot for a whole local transaction. */
  @Test
  void aReadThatLosesToANewerOneDoesNotComeBackWithItsOldRemoteSnapshot() {
    HttpProxy proxy = sandbox.proxySearch();
    configure("product", "poll: {column: updated_at, every: 100ms, overlap: 1h}", SELDOM);
    pgbell.ok("run", "--migrate", "--once");
    pgbell.start("run");

    Fault held = proxy.holdNext(HttpProxy.bulkWith("older"));
    rename(remote, 1, "older");
    held.awaitRequest();
    rename(remote, 1, "newer");
    eventually(() -> assertThat(nameOf(1)).isEqualTo("newer"));
    assertThat(held.release().get(0).body()).contains("409");

    pgbell.ok("wait");
    assertThat(nameOf(1)).isEqualTo("newer");
  }

  @Test
  void aMaterialisedViewIsFollowedThroughBothKindsOfRefresh() {
    db.execute(
        "CREATE MATERIALIZED VIEW listing AS SELECT id, name, updated_at AT TIME ZONE 'Asia/Tokyo' AS updated_at FROM product; CREATE UNIQUE INDEX ON listing (id)");
    configure("listing", POLL, SELDOM);
    pgbell.ok("run", "--migrate", "--once");
    pgbell.start("run");
    for (String how : List.of("", "CONCURRENTLY")) {
      rename(remote, 4, "refreshed " + how);
      db.execute("REFRESH MATERIALIZED VIEW " + how + " listing");
      eventually(this::assertInStep);
    }

    db.execute("REFRESH MATERIALIZED VIEW listing WITH NO DATA");
    eventually(() -> assertThat(pgbell.run("status").out()).contains("has not been populated"));
    assertInStep();
    db.execute("REFRESH MATERIALIZED VIEW listing");
    eventually(
        () -> assertThat(pgbell.run("status").out()).doesNotContain("has not been populated"));
  }

  @Test
  void anIndexThatWasLoadedBeforeItWasPolledMissesNothing() {
    db.execute("CREATE VIEW named AS SELECT * FROM product");
    configure("named", SELDOM);
    pgbell.ok("run", "--migrate", "--once");
    remote.execute("UPDATE product SET name = 'long ago' WHERE id = 10");
    configure("named", POLL, SELDOM);
    pgbell.ok("run", "--once");
    assertInStep();
  }

  @Test
  void whatWouldGoStaleIsRefusedWithTheFix() {
    Map.of(
            "",
            "\"poll\"",
            POLL,
            "finds deletes",
            SELDOM + "\npoll: {column: name, every: 1s}",
            "must be a timestamp",
            SELDOM + "\npoll: {column: update_at, every: 1s}",
            "Did you mean \"updated_at\"?",
            SELDOM + "\nversion: row_version",
            "Remove \"version\"",
            SELDOM + "\nrouting: name",
            "remove \"routing\"")
        .forEach((lines, fix) -> {
          configure("product", lines);
          assertThat(pgbell.run("migrate").hasStatus(2).err()).contains(fix);
        });
  }
}
