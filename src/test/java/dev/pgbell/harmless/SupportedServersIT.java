package dev.pgbell.harmless;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Command;
import dev.pgbell.testing.Documents;
import dev.pgbell.testing.Shop;
import org.junit.jupiter.api.Test;

/**
 * An index's whole life, under the granted role. CI repeats it on the oldest and newest servers.
 */
class SupportedServersIT extends Application {
  private static final String PRODUCTS =
      """
        products:
          table: product
          where: published
          columns: [id, name, price, details%s]
          embed:
            brand: {table: brand, value: name}
            variants: {table: variant, columns: [sku], order_by: sku, nested: true}
      """;
  private static final String EXPECTED =
      """
      SELECT id, jsonb_build_object('id', id, 'name', name, 'price', price, 'details', details,
        'brand', (SELECT name FROM brand WHERE id = brand_id),
        'variants', ARRAY(SELECT jsonb_build_object('sku', sku) FROM variant WHERE product_id = product.id ORDER BY sku))
      FROM product WHERE published\
      """;

  @Test
  void indexesAreLoadedFollowedRepairedRebuiltAndRolledBack() {
    Shop.load(db, 300);
    db.execute(
        "ALTER TABLE product ADD details jsonb; UPDATE product SET details = CASE WHEN id % 2 = 0 THEN '{\"size\": 1}' ELSE '{\"size\": {\"eu\": \"40\"}}' END::jsonb");
    sandbox.configure(INDEXES + PRODUCTS.formatted(""));
    pgbell.ok("run", "--migrate", "--once");
    pgbell.ok("check");
    assertProducts();

    Command gateway = pgbell.start("run");
    awaitSleepingGateway();
    db.execute(
        """
        UPDATE brand SET name = 'Renamed' WHERE id = 2;
        UPDATE variant SET product_id = 2 WHERE product_id = 1;
        UPDATE product SET published = NOT published WHERE id BETWEEN 9 AND 10;
        DELETE FROM product WHERE id = 3;
        UPDATE item SET id = 100 WHERE id = 1\
        """);
    pgbell.ok("wait");
    assertProducts();
    assertItemsEqual("items", db);
    db.execute("TRUNCATE item; INSERT INTO item VALUES (1, 'again')");
    awaitItems();

    search.request("DELETE", "/{prefix}products/_doc/4").ok();
    pgbell.run("verify", "products").hasStatus(1);
    pgbell.run("verify", "products", "--repair");
    pgbell.ok("verify", "products");

    sandbox.configure(INDEXES + PRODUCTS.formatted(", updated_at"));
    pgbell.ok("migrate");
    pgbell.ok("rebuild", "products", "--force-merge");
    assertThat(search.source("products", 1).path("updated_at").asString())
        .startsWith("2026-01-01T00:00:01");
    db.execute("UPDATE product SET price = 1 WHERE id = 5");
    pgbell.ok("rollback", "products");
    assertProducts();
    pgbell.ok("prune", "products");
    assertThat(search.indices()).contains("products_000001").doesNotContain("products_000002");

    gateway.stop().ok();
    pgbell.ok("uninstall", "--yes");
    assertThat(db.column("SELECT tgname FROM pg_trigger WHERE NOT tgisinternal")).isEmpty();
  }

  private void assertProducts() {
    Documents.assertSame(search.documents("products"), db.documents(EXPECTED));
  }
}
