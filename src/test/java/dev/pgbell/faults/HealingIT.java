package dev.pgbell.faults;

import static dev.pgbell.testing.HttpProxy.bulkWith;
import static dev.pgbell.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Cli;
import dev.pgbell.testing.Command;
import dev.pgbell.testing.Database;
import dev.pgbell.testing.Fault;
import dev.pgbell.testing.InProcessCli;
import dev.pgbell.testing.Program;
import dev.pgbell.testing.Sandbox;
import dev.pgbell.testing.Search;
import dev.pgbell.testing.TcpProxy;
import dev.pgbell.testing.Waiting;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Faults that the soak cannot arrange, because they need an exact order or a long time. */
class HealingIT {
  @AutoClose final Sandbox sandbox = Sandbox.create();
  final Database db = sandbox.db();
  final Search search = sandbox.search();

  @BeforeEach
  void load() {
    Items.load(sandbox);
  }

  @Test
  void aWriteThatOutlivesATombstoneIsUndoneWhetherOrNotItsSenderLives() {
    assertThat(db.rows("SELECT FROM pgbell.sender")).as("senders after an orderly end").isEmpty();
    Items.NAMES.forEach(index ->
        search
            .request("PUT", "/{prefix}" + index + "/_settings", "{\"index.gc_deletes\": -1}")
            .ok());
    Member gateway = new Member(sandbox, "gateway", Items.INDEXES);

    bringBack(
        1,
        gateway,
        () -> {
          gateway.toSearch.cut();
          gateway.toSearch.heal();
        });
    db.execute("UPDATE pgbell.staging SET not_before = now()");
    Items.awaitInStep(sandbox);

    bringBack(2, gateway, () -> gateway.replace(Command::kill));
    db.execute(
        "UPDATE pgbell.sender SET seen_at = seen_at - interval '13min' WHERE seen_at = (SELECT min(seen_at) FROM pgbell.sender)");
    Items.awaitInStep(sandbox);
  }

  @Test
  void aRestoredDumpUndoesWhatCameAfterIt() {
    String dump = sandbox.folder().resolve("dump").toString();
    String url = db.address().url();
    // As from a server that had run more transactions, and parked a row that has been mended since.
    db.execute(
        "INSERT INTO pgbell.parked SELECT id, sha256('3'), '3', 1e12, 'bad' FROM pgbell.generation");
    Program.postgresClient("pg_dump", db).run("-Fc", "-f", dump, url).ok();
    Cli pgbell = new InProcessCli(sandbox);
    pgbell.start("run");
    db.execute(Items.CHANGES);
    Items.awaitInStep(sandbox);

    Program.postgresClient("pg_restore", db)
        .run("--clean", "--single-transaction", "-d", url, dump)
        .ok();

    assertThat(db.number("SELECT price FROM item WHERE id = 1")).isEqualTo(10);
    Items.awaitInStep(sandbox);
    db.execute("UPDATE item SET price = price + 1");
    Items.awaitInStep(sandbox);
    eventually(() -> assertThat(db.rows("SELECT FROM pgbell.parked")).isEmpty());
  }

  @Test
  void aListenerThatAFirewallForgotIsReplaced() {
    TcpProxy firewall = sandbox.proxyPostgres();
    sandbox.configure(Items.INDEXES);
    new InProcessCli(sandbox).start("run");
    String sleeper =
        """
        SELECT pid FROM pg_locks JOIN pg_stat_activity USING (pid)
        WHERE datname = current_database() AND (classid::bigint << 32 | objid::bigint) = pgbell.bell()
          AND locktype = 'advisory' AND mode = 'ExclusiveLock'\
        """;
    List<String> first = Waiting.await().until(() -> db.column(sleeper), pids -> !pids.isEmpty());

    firewall.silenceOpenConnections();
    db.execute(Items.CHANGES);

    // A statement that was on its way just then has to time out first.
    Waiting.await()
        .atMost(Duration.ofMinutes(4))
        .untilAsserted(() -> assertThat(db.column(sleeper)).hasSize(1).isNotEqualTo(first));
    Items.awaitInStep(sandbox);
  }

  @Test
  @EnabledIfSystemProperty(
      named = "full",
      matches = "true",
      disabledReason = "It waits for two minutes")
  void aBatchWhoseConnectionStaysHalfOpenIsTakenOver() {
    Member gateway = new Member(sandbox, "gateway", Items.INDEXES);
    Fault held = gateway.requests.holdNext(bulkWith("777"));
    db.execute("UPDATE item SET price = 777 WHERE id = 1");
    held.awaitRequest();

    gateway.toPostgres.silenceOpenConnections();
    gateway.toSearch.cut();
    gateway.toSearch.heal();

    Waiting.await()
        .atMost(Duration.ofMinutes(4))
        .until(() -> db.number("SELECT sum(backlog) FROM pgbell.status") == 0);
    Items.awaitInStep(sandbox);
  }

  /**
   * Deletes an item while a write of it is held up, and lets that land with no tombstone to meet.
   */
  private void bringBack(int id, Member gateway, Runnable loseTrackOfIt) {
    List<Fault> late =
        Items.NAMES.stream()
            .map(index ->
                gateway.requests.holdNext(
                    bulkWith("777").and(request -> request.path().contains(index))))
            .toList();
    db.execute("UPDATE item SET price = 777 WHERE id = ?", id);
    late.forEach(Fault::awaitRequest);
    loseTrackOfIt.run();
    db.execute("DELETE FROM item WHERE id = ?", id);
    Items.awaitInStep(sandbox);
    eventually(() ->
        assertThat(db.rows("SELECT FROM pgbell.staging WHERE not_before < now() + interval '10s'"))
            .isEmpty());
    late.forEach(Fault::release);
    Items.NAMES.forEach(
        index -> assertThat(search.get(index, id)).as("the ghost in %s", index).isPresent());
  }
}
