package dev.pgbell.gateway;

import static dev.pgbell.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Cli;
import dev.pgbell.testing.Command;
import dev.pgbell.testing.Database;
import dev.pgbell.testing.Documents;
import dev.pgbell.testing.HttpProxy;
import dev.pgbell.testing.InProcessCli;
import dev.pgbell.testing.Json;
import dev.pgbell.testing.Sandbox;
import dev.pgbell.testing.Search;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import tools.jackson.databind.JsonNode;

/** A table of products, indexed as {@code products} through a proxy that can inject faults. */
public abstract class ProductScenario {
  protected static final String COLUMNS = "columns: [id, name, price]";
  protected static final String EVERY_PRODUCT = "SELECT id, name, price FROM product";

  static final String UNSTAGE = "DELETE FROM pgbell.staging WHERE origin = pg_current_xact_id()";

  @AutoClose protected final Sandbox sandbox = Sandbox.create();
  protected final Database db = sandbox.db();
  protected final Search search = sandbox.search();
  protected final HttpProxy proxy = sandbox.proxySearch();
  protected final Cli pgbell = new InProcessCli(sandbox);

  @BeforeEach
  void createProducts() {
    db.execute(
        """
        CREATE TABLE product (
          id integer PRIMARY KEY,
          name text NOT NULL,
          price integer NOT NULL,
          shop text NOT NULL DEFAULT 'north',
          published boolean NOT NULL DEFAULT true)
        """);
    growTo(50);
  }

  /** Adds products until the ids from 1 are all there. Product n costs 100 + n. */
  protected void growTo(int count) {
    db.execute(
        "INSERT INTO product SELECT n, 'Product ' || n, 100 + n FROM generate_series(1, ?) n"
            + " ON CONFLICT DO NOTHING",
        count);
  }

  /** Writes the file, with these lines in the index {@code products}. */
  protected Path configure(String... lines) {
    return sandbox.configure(
        "indexes:\n  products:\n    table: product\n" + String.join("\n", lines).indent(4));
  }

  /** Migrates and loads, and leaves no gateway running. */
  protected void load(String... lines) {
    configure(lines);
    pgbell.ok("run", "--migrate", "--once");
  }

  /** Migrates, and returns a gateway that has loaded the index. */
  protected Command follow(String... lines) {
    configure(lines);
    pgbell.ok("migrate");
    Command gateway = pgbell.start("run");
    awaitServing("products_000001");
    awaitDelivery();
    return gateway;
  }

  protected void awaitServing(String generation) {
    eventually(() -> assertThat(search.indicesBehind("products")).containsExactly(generation));
  }

  /** Second looks, which may be minutes away, are not waited for. */
  protected void awaitDelivery() {
    eventually(() -> assertThat(db.rows("SELECT * FROM pgbell.staging WHERE lane <> 3")).isEmpty());
  }

  protected void awaitPrice(int id, int price) {
    eventually(() -> assertThat(priceOf(id)).isEqualTo(price));
  }

  protected int priceOf(int id) {
    return search.source("products", id).path("price").asInt();
  }

  protected long backlog() {
    return db.number("SELECT count(*) FROM pgbell.staging");
  }

  /** What {@code status --json} says of the first index. */
  protected JsonNode status() {
    return Json.json(pgbell.ok("status", "--json").out()).at("/indexes/0");
  }

  /** The index holds the rows of the query, by their {@code id}, and nothing else. */
  protected void assertHolds(String index, String query) {
    Documents.assertSame(
        Documents.without(search.documents(index), "row_version"),
        db.documents("SELECT id, to_json(expected) FROM (" + query + ") expected"));
  }

  /** Writes a document behind pgbell's back. The address may end in a query, such as a routing. */
  protected void plant(String address, long version, String source) {
    search
        .request(
            "PUT",
            "/{prefix}products/_doc/%s%sversion_type=external_gte&version=%d"
                .formatted(address, address.contains("?") ? "&" : "?", version),
            source)
        .ok();
  }

  protected long versionOf(int id) {
    return search.get("products", id).orElseThrow().version();
  }

  /** Changes rows and takes their references back. Turning triggers off would be noticed. */
  protected void unnoticed(String sql) {
    db.execute(sql + "; " + UNSTAGE);
  }

  /** Two writers that change the first {@code kept} products, and add and remove later ones. */
  protected Traffic writers(int kept) {
    return sandbox.own(
        Traffic.writing(
            db,
            random -> {
              int passing = kept + 1 + random.nextInt(40);
              return switch (random.nextInt(4)) {
                case 0 ->
                    "INSERT INTO product VALUES (%d, 'New', %d) ON CONFLICT DO NOTHING"
                        .formatted(passing, random.nextInt(1000));
                case 1 -> "DELETE FROM product WHERE id = " + passing;
                default ->
                    "UPDATE product SET price = price + 1 WHERE id = " + (1 + random.nextInt(kept));
              };
            }));
  }
}
