package dev.pgbell.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Json;
import dev.pgbell.testing.Session;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** Each kind of write reaches the index. */
class ChangesIT extends ProductScenario {
  ChangesIT() {
    sandbox.useGrantedRole();
  }

  @ParameterizedTest
  @EnumSource
  void everyKindOfWriteIsFollowed(VersionSource source) {
    follow(COLUMNS, source.setting(), "where: published");
    assertInStep();

    for (String write :
        List.of(
            "INSERT INTO product VALUES (51, 'Kettle', 30)",
            "INSERT INTO product VALUES (52, 'Draft', 30, 'north', false)",
            "UPDATE product SET price = price * 2 WHERE id <= 10",
            "INSERT INTO product VALUES (1, 'Upserted', 1), (53, 'Upserted', 1)"
                + " ON CONFLICT (id) DO UPDATE SET name = excluded.name",
            "DELETE FROM product WHERE id = 2",
            "INSERT INTO product VALUES (2, 'Back again', 2)",
            "UPDATE product SET id = 103 WHERE id = 3",
            "UPDATE product SET id = 3 WHERE id = 103",
            "UPDATE product SET id = 0 WHERE id = 4; UPDATE product SET id = 4 WHERE id = 5;"
                + " UPDATE product SET id = 5 WHERE id = 0",
            "UPDATE product SET published = false WHERE id IN (6, 7)",
            "UPDATE product SET published = true WHERE id IN (6, 52)",
            "INSERT INTO product VALUES (54, 'Brief', 1); DELETE FROM product WHERE id = 54")) {
      db.execute(write);
      assertInStep();
    }

    db.session().copy("COPY product (id, name, price) FROM STDIN", "60\tCopied\t6\n61\tToo\t7\n");
    assertInStep();

    db.execute("TRUNCATE product; INSERT INTO product VALUES (1, 'Only', 1)");
    assertInStep();
  }

  @ParameterizedTest
  @EnumSource
  void onlyACommittedChangeToWhatIsIndexedIsStaged(VersionSource source) {
    load(COLUMNS, source.setting());

    Session abandoned = db.begin();
    abandoned.execute("UPDATE product SET price = 1; DELETE FROM product WHERE id = 1");
    abandoned.rollback();
    db.execute("UPDATE product SET shop = 'south'");
    db.execute("UPDATE product SET price = price");
    assertThat(backlog()).isZero();
    pgbell.ok("verify", "products");

    db.execute("UPDATE product SET price = 1 WHERE id = 42");
    assertThat(backlog()).isOne();
  }

  @Test
  void columnTypesGiveTheMappingUnlessTheFileSaysOtherwise() {
    load(
        "exclude: [shop]",
        "mappings: {properties: {name: {type: keyword}}}",
        "settings: {number_of_shards: 2}");

    JsonNode index = search.request("GET", "/{prefix}products").ok().iterator().next();
    assertThat(index.at("/mappings/properties"))
        .isEqualTo(
            Json.json(
                """
                {"id": {"type": "integer"}, "name": {"type": "keyword"},
                 "price": {"type": "integer"}, "published": {"type": "boolean"}}
                """));
    assertThat(index.at("/settings/index/number_of_shards").asInt()).isEqualTo(2);
    assertHolds("products", "SELECT id, name, price, published FROM product");
  }

  private void assertInStep() {
    awaitDelivery();
    assertHolds("products", EVERY_PRODUCT + " WHERE published");
  }
}
