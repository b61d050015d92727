package dev.pgbell.documents;

import static dev.pgbell.testing.Json.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.HttpProxy;
import java.time.OffsetDateTime;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The keys that decide how a document is written, and fan-out. */
class DeliveryKeysIT {
  @AutoClose private final Deployment shop = new Deployment();

  @BeforeEach
  void createTables() {
    shop.db.execute(
        """
        CREATE TABLE brand (id int PRIMARY KEY, name text, visits int);
        CREATE TABLE product (id int PRIMARY KEY, brand_id int REFERENCES brand);
        INSERT INTO brand VALUES (1, 'Acme', 0), (2, 'Forge', 0)\
        """);
  }

  @Test
  void aRenameStagesOneReferenceAndReachesItsProductsInChunks() {
    HttpProxy proxy = shop.sandbox.proxySearch();
    shop.db.execute("INSERT INTO product SELECT id, 1 FROM generate_series(1, 12000) AS id");
    shop.serve(
            "products: {table: product, columns: [], embed: {brand: {table: brand, value: name}}}")
        .stop();

    try (var writer = shop.db.begin()) {
      writer.execute("UPDATE brand SET visits = 1; UPDATE brand SET name = 'Apex' WHERE id = 1");
      assertThat(
              writer.number(
                  "SELECT count(*) FROM pgbell.staging WHERE origin = pg_current_xact_id()"))
          .isOne();
      assertThat(
              writer.column("SELECT relation::regclass FROM pg_locks WHERE pid = pg_backend_pid()"))
          .contains("brand")
          .doesNotContain("product");
      writer.commit();
    }
    shop.pgbell.ok("run", "--once");

    shop.assertIndex("products", "SELECT id, '{\"brand\": \"Apex\"}' FROM product");
    assertThat(
            proxy.requests().stream()
                .filter(HttpProxy.bulkWith("Apex"))
                .map(request -> request.body().lines().count() / 2))
        .hasSizeGreaterThan(2)
        .allMatch(documents -> documents <= 5000);
  }

  @Test
  void deletingARowThatJoinsNothingStagesNothing() {
    shop.db.execute("INSERT INTO product VALUES (1, NULL)");
    shop.serve("brands: {table: brand, embed: {products: {table: product, value: id}}}").stop();

    shop.db.execute("DELETE FROM product");

    assertThat(shop.db.rows("SELECT FROM pgbell.staging WHERE lane = 0")).isEmpty();
  }

  @Test
  void indexedAtRecordsEachWriteAndVerifyIgnoresIt() {
    shop.serve("brands: {table: brand, indexed_at: seen}");
    OffsetDateTime loaded =
        OffsetDateTime.parse(shop.search.source("brands", 1).get("seen").asString());
    shop.change("UPDATE brand SET name = 'Apex' WHERE id = 1");

    assertThat(OffsetDateTime.parse(shop.search.source("brands", 1).get("seen").asString()))
        .isAfter(loaded);
    assertThat(shop.mappings("brands").at("/seen/type").asString()).isEqualTo("date");
    shop.pgbell.ok("verify", "brands");
  }

  @Test
  void documentsPassThroughThePipeline() {
    String pipeline = "/_ingest/pipeline/{prefix}empty";
    HttpProxy proxy = shop.sandbox.proxySearch();
    shop.configure(
        "brands: {table: brand, columns: [name], pipeline: %sempty}"
            .formatted(shop.search.prefix()));
    assertThat(shop.pgbell.run("check").hasStatus(1).out())
        .contains(shop.search.prefix() + "empty");

    // The servers that tests start have no processors.
    shop.search.request("PUT", pipeline, "{\"processors\": []}").ok();
    shop.sandbox.own(() -> shop.search.request("DELETE", pipeline));
    shop.pgbell.ok("run", "--migrate", "--once");

    assertThat(shop.search.source("brands", 1)).isEqualTo(json("{\"name\": \"Acme\"}"));
    assertThat(proxy.requests().stream().filter(HttpProxy.bulkWith("Acme")))
        .isNotEmpty()
        .allMatch(request -> request.path().contains("pipeline=" + shop.search.prefix() + "empty"));
  }
}
