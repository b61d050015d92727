package dev.pgbell.benchmark;

import dev.pgbell.testing.Cli;
import dev.pgbell.testing.Command;
import dev.pgbell.testing.Database;
import dev.pgbell.testing.JarCli;
import dev.pgbell.testing.Sandbox;
import dev.pgbell.testing.Search;
import dev.pgbell.testing.Servers;
import dev.pgbell.testing.Session;
import dev.pgbell.testing.Shop;
import dev.pgbell.testing.Waiting;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import tools.jackson.databind.JsonNode;

/** The shop, the packaged JAR, and the steps that measurements share. */
final class Rig implements AutoCloseable {
  static final String HEAP = "-Xmx256m";
  private static final int USUAL_PRODUCTS = 200_000;
  static final Duration LONGEST_STEP = Duration.ofMinutes(30);
  private static final int BULK_UPDATE_ROWS = 50_000;

  private final Servers servers;
  private final Sandbox sandbox;
  private final int products;
  private final int repeats;
  private final Cli pgbell;
  private final Session superuser;
  private final Map<Workload, Replay> replays = new EnumMap<>(Workload.class);
  private boolean migrated;
  private Workload installed;
  private Command gateway;

  Rig(Servers servers, int products, int repeats) {
    this.servers = servers;
    this.sandbox = Sandbox.on(servers, "benchmark");
    this.products = products;
    this.repeats = repeats;
    this.pgbell = new JarCli(sandbox, List.of(HEAP));
    this.superuser = db().superuser();

    Shop.load(db(), products);
  }

  /** A second shop on the same servers. */
  Rig another(int size) {
    return new Rig(servers, size, repeats);
  }

  /** An amount of work, made smaller in step with a shop that is smaller than usual. */
  int scaled(int usual) {
    return (int) Math.max(1, Math.min(usual, (long) usual * products / USUAL_PRODUCTS));
  }

  Servers servers() {
    return servers;
  }

  Sandbox sandbox() {
    return sandbox;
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
    return "Median of %d, %d cores, Java %s, PostgreSQL %s (fsync %s, synchronous_commit %s), %s %s"
        .formatted(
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
                .asString());
  }

  /** Runs a command that must succeed, and returns the seconds from its start to its exit. */
  double time(String... command) {
    return Samples.seconds(() -> finish(pgbell.start(command)));
  }

  void finish(Command command) {
    command.awaitExit(LONGEST_STEP).ok();
  }

  void install(Workload workload) {
    install(workload.configuration());
    installed = workload;
  }

  void install(String configuration) {
    sandbox.configure(configuration);
    pgbell.ok("migrate");
    migrated = true;
  }

  void installAndLoad(Workload workload) {
    install(workload);
    catchUp();
  }

  void catchUp() {
    finish(pgbell.start("run", "--once"));
  }

  /** Returns once the gateway has delivered a change. It runs until {@link #reset}. */
  Command startGateway() {
    startLoading();
    db().execute("UPDATE product SET views = views + 1 WHERE id = 1");
    awaitDelivery();
    return gateway;
  }

  /** Starts a gateway, and returns once it serves every index. */
  Command startLoading() {
    gateway = pgbell.start("run");
    await(() ->
        gateway.err().contains("Following changes")
            && db().number("SELECT count(*) FROM pgbell.generation WHERE NOT serving") == 0);
    return gateway;
  }

  /** Watches the staging table, because starting {@code wait} would add a JVM to the time. */
  void awaitDelivery() {
    await(this::isDelivered);
  }

  boolean isDelivered() {
    return db().column("SELECT 1 FROM pgbell.survey('0') WHERE lane <> 3").isEmpty();
  }

  private void await(BooleanSupplier condition) {
    Waiting.await()
        .atMost(LONGEST_STEP)
        .until(() -> !gateway.isRunning() || condition.getAsBoolean());
    if (!gateway.isRunning()) {
      throw new IllegalStateException("The gateway stopped:\n" + gateway.err());
    }
  }

  /**
   * Copies the products into the table {@code twin}, which gets their foreign keys and no trigger.
   * Both are then laid out alike, since earlier measurements scatter the products over more pages
   * than a copy has.
   */
  void createTwin() {
    db().execute(
            """
            CREATE TABLE twin (LIKE product INCLUDING ALL);
            INSERT INTO twin SELECT * FROM product;
            ALTER TABLE twin ADD FOREIGN KEY (brand_id) REFERENCES brand;
            CREATE TABLE twin_children (variant bigint REFERENCES twin, tag bigint REFERENCES twin);
            CLUSTER twin USING twin_pkey;
            CLUSTER product USING product_pkey
            """);
  }

  /** One UPDATE of 50,000 products, or of all where there are fewer. Returns their number. */
  int bulkUpdate() {
    return bulkUpdate("product");
  }

  int bulkUpdate(String table) {
    return db().execute(
            "UPDATE " + table + " SET price = price + 1 WHERE id <= ?", BULK_UPDATE_ROWS);
  }

  /** Replays the installed workload under the mapping that pgbell gave its index. */
  double replayRate() {
    return replays
        .computeIfAbsent(installed, workload -> new Replay(db(), search(), workload, products))
        .documentsPerSecond(mappings());
  }

  JsonNode mappings() {
    return search()
        .request("GET", "/{prefix}" + Workload.INDEX + "/_mapping")
        .ok()
        .findValue("mappings");
  }

  void checkIndex() {
    if (installed != null) {
      IndexCheck.assertRight(db(), search(), installed);
    }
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
    if (migrated) {
      pgbell.ok("uninstall", "--yes");
    }
    migrated = false;
    installed = null;
    search().indices().forEach(search()::deleteIndex);
    settle();
  }

  @Override
  public void close() {
    sandbox.close();
  }
}
