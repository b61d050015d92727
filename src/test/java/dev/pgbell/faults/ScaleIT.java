package dev.pgbell.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Cli;
import dev.pgbell.testing.Command;
import dev.pgbell.testing.Database;
import dev.pgbell.testing.InProcessCli;
import dev.pgbell.testing.JarCli;
import dev.pgbell.testing.LocalPostgres;
import dev.pgbell.testing.Sandbox;
import dev.pgbell.testing.Servers;
import dev.pgbell.testing.Session;
import dev.pgbell.testing.Waiting;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * Backlogs in a 256 MB heap. With {@code -Dfull} they are of full size, and the figures are logged.
 */
class ScaleIT {
  private static final Logger LOG = LoggerFactory.getLogger(ScaleIT.class);
  private static final boolean FULL = Boolean.getBoolean("full");
  private static final Servers SERVERS =
      FULL ? Servers.start(LocalPostgres.DURABLE, "-Xms2g -Xmx2g") : Servers.shared();

  @AutoClose final Sandbox sandbox = Sandbox.on(SERVERS);
  final Database db = sandbox.db();
  final Cli pgbell = FULL ? new JarCli(sandbox, List.of("-Xmx256m")) : new InProcessCli(sandbox);

  @BeforeEach
  void load() {
    db.execute("CREATE TABLE item (id bigint PRIMARY KEY, price integer)");
    sandbox.configure("indexes: {items: {table: item, version: row_version}}");
    pgbell.ok("run", "--migrate", "--once");
  }

  @Test
  void oneHugeCommitWaitsOnDiskAndDrains() {
    int rows = FULL ? 5_000_000 : 20_000;
    insert(rows);
    long bytesEach = db.number("SELECT pg_total_relation_size('pgbell.staging')") / rows;

    long start = System.nanoTime();
    Command gateway = pgbell.start("run");
    awaitDelivery();

    LOG.info(
        "{} references of {} bytes drained at {} a second",
        rows,
        bytesEach,
        rows * 1000L / Soak.millisSince(start));
    assertThat(bytesEach).isLessThan(250);
    assertInStep(gateway);
  }

  @Test
  void referencesPassWhileASnapshotKeepsThemFromBeingVacuumed() {
    int rows = FULL ? 100_000 : 2_000;
    Command gateway = pgbell.start("run");
    Session report = db.begin();
    report.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT FROM item");

    for (int round = 1; round <= (FULL ? 10 : 3); round++) {
      insert(rows);
      long start = System.nanoTime();
      awaitDelivery();
      long rate = rows * 1000L / Math.max(1, Soak.millisSince(start));
      LOG.info(
          "After {} references: {} a second, and a median of {} ms for one change",
          round * rows,
          rate,
          medianLatency());
    }

    assertThat(report.number("SELECT count(*) FROM item")).isZero();
    assertInStep(gateway);
  }

  private long medianLatency() {
    long[] millis = new long[FULL ? 21 : 1];
    for (int i = 0; i < millis.length; i++) {
      long start = System.nanoTime();
      long price = db.number("UPDATE item SET price = price + 1 WHERE id = 1 RETURNING price");
      Waiting.await()
          .pollInterval(Duration.ofMillis(2))
          .until(() -> sandbox.search().source("items", 1).get("price").asLong() == price);
      millis[i] = Soak.millisSince(start);
    }
    Arrays.sort(millis);
    return millis[millis.length / 2];
  }

  private void insert(int rows) {
    db.execute(
        "INSERT INTO item SELECT n + (SELECT coalesce(max(id), 0) FROM item), n % 1000 FROM generate_series(1, ?) n",
        rows);
  }

  private void awaitDelivery() {
    Waiting.await()
        .atMost(Duration.ofMinutes(FULL ? 30 : 2))
        .pollInterval(Duration.ofMillis(FULL ? 500 : 50))
        .until(() -> db.rows("SELECT FROM pgbell.staging LIMIT 1").isEmpty());
  }

  /** By totals, since the documents would not fit in the test's memory. */
  private void assertInStep(Command gateway) {
    assertThat(sandbox.search().count("items")).isEqualTo(db.number("SELECT count(*) FROM item"));
    for (String field : List.of("id", "price")) {
      JsonNode sum =
          sandbox
              .search()
              .request(
                  "POST",
                  "/{prefix}items/_search?size=0",
                  "{\"aggs\": {\"all\": {\"sum\": {\"field\": \"" + field + "\"}}}}")
              .ok();
      assertThat(sum.at("/aggregations/all/value").asLong())
          .isEqualTo(db.number("SELECT sum(" + field + ") FROM item"));
    }
    assertThat(gateway.stop().ok().err()).doesNotContain("OutOfMemory");
  }
}
