package dev.pgbell.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgbell.testing.Cli;
import dev.pgbell.testing.Command;
import dev.pgbell.testing.Database;
import dev.pgbell.testing.JarCli;
import dev.pgbell.testing.Sandbox;
import dev.pgbell.testing.Search;
import dev.pgbell.testing.Session;
import dev.pgbell.testing.Shop;
import dev.pgbell.testing.Waiting;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The shop, the packaged JAR, and the steps that measurements share. */
final class Rig {
  private static final Duration LONGEST_STEP = Duration.ofMinutes(30);
  private static final int BULK_UPDATE_ROWS = 50_000;

  private final Sandbox sandbox;
  private final int products;
  private final int repeats;
  private final Cli pgbell;
  private final Session superuser;
  private final Map<Workload, Replay> replays = new EnumMap<>(Workload.class);
  private Workload installed;
  private Command gateway;

  Rig(Sandbox sandbox, int products, int repeats) {
    this.sandbox = sandbox;
    this.products = products;
    this.repeats = repeats;
    this.pgbell = new JarCli(sandbox, List.of("-Xmx256m"));
    this.superuser = db().superuser();
    Shop.load(db(), products);
  }

  Database db() {
    return sandbox.db();
  }

  Search search() {
    return sandbox.search();
  }

  Session superuser() {
    return superuser;
  }

  Cli pgbell() {
    return pgbell;
  }

  int products() {
    return products;
  }

  int repeats() {
    return repeats;
  }

  String describe() {
    return "%,d products, median of %d, %d cores, Java %s, PostgreSQL %s (fsync %s, synchronous_commit %s), %s %s"
        .formatted(
            products,
            repeats,
            Runtime.getRuntime().availableProcessors(),
            System.getProperty("java.version"),
            db().text("SHOW server_version"),
            db().text("SHOW fsync"),
            db().text("SHOW synchronous_commit"),
            search().isOpenSearch() ? "OpenSearch" : "Elasticsearch",
            search()
                .request("GET", "/_nodes/_local?filter_path=nodes.*.version")
                .ok()
                .findValue("version")
                .asText());
  }

  /** Runs a command that must succeed, and returns the seconds from its start to its exit. */
  double time(String... command) {
    return Samples.seconds(() -> finish(pgbell.start(command)));
  }

  void finish(Command command) {
    command.awaitExit(LONGEST_STEP).ok();
  }

  void install(Workload workload) {
    sandbox.configure(workload.configuration());
    pgbell.ok("migrate");
    installed = workload;
  }

  void installAndLoad(Workload workload) {
    install(workload);
    catchUp();
  }

  void catchUp() {
    finish(pgbell.start("run", "--once"));
  }

  /** Returns once the gateway has delivered a change. It runs until {@link #reset}. */
  void startGateway() {
    gateway = pgbell.start("run");
    db().execute("UPDATE product SET views = views + 1 WHERE id = 1");
    awaitDelivery();
  }

  /** Watches the staging table, because starting {@code wait} would add a JVM to the time. */
  void awaitDelivery() {
    Waiting.await()
        .atMost(LONGEST_STEP)
        .until(
            () ->
                !gateway.isRunning()
                    || db().column("SELECT 1 FROM pgbell.staging LIMIT 1").isEmpty());
    if (!gateway.isRunning()) {
      throw new IllegalStateException("The gateway stopped:\n" + gateway.err());
    }
  }

  /** One UPDATE of 50,000 products, or of all where there are fewer. Returns their number. */
  int bulkUpdate() {
    return db().execute("UPDATE product SET price = price + 1 WHERE id <= ?", BULK_UPDATE_ROWS);
  }

  /** Replays the installed workload under the mapping that pgbell gave its index. */
  double replayRate() {
    JsonNode mappings =
        search()
            .request("GET", "/{prefix}" + Workload.INDEX + "/_mapping")
            .ok()
            .findValue("mappings");
    return replays
        .computeIfAbsent(installed, workload -> new Replay(db(), search(), workload, products))
        .documentsPerSecond(mappings);
  }

  void checkIndex() {
    IndexCheck.assertRight(db(), search(), installed);
  }

  /** Does now the housekeeping that would otherwise fall into some later timing. */
  void settle() {
    db().execute("VACUUM ANALYZE product");
    superuser.execute("CHECKPOINT");
  }

  /** Back to a shop without pgbell. */
  void reset() {
    if (gateway != null) {
      gateway.stop();
      gateway = null;
    }
    if (installed != null) {
      pgbell.ok("uninstall", "--yes");
      installed = null;
    }
    search().indices().forEach(search()::deleteIndex);
    settle();
  }
}
