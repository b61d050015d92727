package dev.pgbell.documents;

import static dev.pgbell.testing.Json.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.pgbell.testing.Waiting;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Views, and the changes to the catalogue that alter documents with no write to any row. */
class ViewsIT {
  private static final String OFFERS =
      """
      offers:
        table: offer
        key: id
        watch:
          - {table: product, join: {id: id}, watch: [{table: brand}]}
      """;

  @AutoClose private final Deployment shop = new Deployment();

  @BeforeEach
  void createTables() {
    shop.db.execute(
        """
        CREATE TYPE size AS ENUM ('S', 'M');
        CREATE DOMAIN sizes AS size[];
        CREATE TABLE brand (id int PRIMARY KEY, name text, country text, active boolean);
        CREATE TABLE product (id int PRIMARY KEY, name text, brand_id int REFERENCES brand, sizes sizes);
        CREATE TABLE notice (id int PRIMARY KEY, words text);
        CREATE FUNCTION loud(words text) RETURNS text LANGUAGE plpgsql IMMUTABLE AS 'BEGIN RETURN upper(words); END';
        CREATE FUNCTION title(brand text, name text) RETURNS text RETURN loud(brand) || ' ' || name;
        CREATE VIEW active_brand AS SELECT id, name FROM brand WHERE active;
        CREATE VIEW offer AS
          SELECT p.id, title(b.name, p.name), sizes FROM product p JOIN active_brand b ON b.id = brand_id;
        INSERT INTO brand VALUES (1, 'Acme', 'DE', true), (2, 'Forge', 'PL', false);
        INSERT INTO product VALUES (1, 'Kettle', 1, '{S}'), (2, 'Pan', 2, '{M}'), (3, 'Pot', 1, NULL)\
        """);
  }

  @Test
  void aViewFollowsItsTablesAndWhateverIsReplacedBeneathIt() {
    shop.serve(OFFERS);
    for (String change :
        List.of(
            "UPDATE brand SET active = NOT active",
            "UPDATE product SET brand_id = 2, id = 4 WHERE id = 1; UPDATE brand SET name = 'Smith' WHERE id = 2",
            "ALTER TYPE size RENAME VALUE 'S' TO 'Small'",
            "CREATE OR REPLACE VIEW active_brand AS SELECT id, name FROM brand WHERE active IS NOT NULL",
            "CREATE OR REPLACE FUNCTION title(brand text, name text) RETURNS text RETURN name || ' by ' || loud(brand)",
            "CREATE OR REPLACE FUNCTION loud(words text) RETURNS text LANGUAGE plpgsql IMMUTABLE AS $$ BEGIN RETURN words || '!'; END $$",
            "DELETE FROM product WHERE id = 2")) {
      shop.change(change);
      assertThatCode(() -> shop.assertIndex("offers", "SELECT id, to_jsonb(offer) FROM offer"))
          .as(change)
          .doesNotThrowAnyException();
    }
  }

  @Test
  void aGatewayNoticesByItselfWhatIsReplacedBeneathASnippet() {
    shop.db.execute("CREATE VIEW currency AS SELECT 'EUR' AS code");
    shop.serve(
        """
        products:
          table: product
          columns: []
          fields:
            label: {sql: "loud(name) || (SELECT code FROM currency)"}
        """);
    shop.db.execute("CREATE OR REPLACE VIEW currency AS SELECT 'PLN' AS code");
    Waiting.eventually(() ->
        assertThat(shop.search.source("products", 2)).isEqualTo(json("{\"label\": \"PANPLN\"}")));

    shop.change(
        "CREATE OR REPLACE FUNCTION loud(words text) RETURNS text IMMUTABLE RETURN lower(words)");
    assertThat(shop.search.source("products", 2)).isEqualTo(json("{\"label\": \"panPLN\"}"));
  }

  @Test
  void aReplacementThatReadsWhatNothingWatchesIsReported() {
    shop.serve(OFFERS);
    shop.db.execute(
        "CREATE OR REPLACE FUNCTION title(brand text, name text) RETURNS text RETURN (SELECT min(words) FROM notice)");
    assertThat(shop.pgbell.run("wait").hasStatus(1).err())
        .contains("public.notice", "pgbell rebuild");

    shop.db.execute(
        "CREATE OR REPLACE FUNCTION title(brand text, name text) RETURNS text LANGUAGE sql AS 'SELECT min(words) FROM notice'");
    assertThat(shop.pgbell.run("wait").hasStatus(1).err()).contains("public.title(");

    shop.change(
        "CREATE OR REPLACE FUNCTION title(brand text, name text) RETURNS text RETURN brand; ALTER TABLE brand RENAME active TO trading");
    shop.db.execute(
        "ALTER TABLE brand RENAME trading TO active; CREATE OR REPLACE VIEW active_brand AS SELECT id, country AS name FROM brand");
    assertThat(shop.pgbell.run("wait").hasStatus(1).err()).contains("public.brand.country");

    shop.pgbell.ok("migrate");
    shop.pgbell.ok("rebuild", "offers");
    shop.change("UPDATE brand SET country = 'FR'");
    shop.assertIndex("offers", "SELECT id, to_jsonb(offer) FROM offer");
  }
}
