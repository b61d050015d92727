package dev.pgbell.rebuild;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.gateway.ProductScenario;
import dev.pgbell.gateway.Traffic;
import dev.pgbell.testing.HttpProxy;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Products whose documents gain the field {@code shop}. */
abstract class RebuildScenario extends ProductScenario {
  static final String NEW_COLUMNS = "columns: [id, name, price, shop]";
  static final String WITH_SHOP = "SELECT id, name, price, shop FROM product";
  static final String FIRST = "products_000001";
  static final String SECOND = "products_000002";

  /** Changes the file and installs the triggers that it needs. */
  void redefine(String... lines) {
    configure(lines);
    pgbell.ok("migrate");
  }

  void assertServing(String generation) {
    assertThat(search.indicesBehind("products")).containsExactly(generation);
  }

  void assertBothCurrent() {
    awaitDelivery();
    assertHolds(FIRST, EVERY_PRODUCT);
    assertHolds(SECOND, WITH_SHOP);
  }

  /** Searches that fail the test unless each finds all of the first {@code kept} products. */
  Traffic searchers(int kept) {
    search.refresh("products");
    String path = "/{prefix}products/_count?q=id:%5B1+TO+" + kept + "%5D";
    return sandbox.own(
        new Traffic(
            1,
            _ -> {
              JsonNode answer = search.request("GET", path).ok();
              assertThat(answer.at("/_shards/failed").asInt()).isZero();
              assertThat(answer.get("count").asInt()).isEqualTo(kept);
            }));
  }

  static Predicate<HttpProxy.Request> request(String method, String pathPattern) {
    Pattern path = Pattern.compile(pathPattern);
    return request -> request.method().equals(method) && path.matcher(request.path()).find();
  }

  static Predicate<HttpProxy.Request> bulkTo(String generation) {
    return request -> request.isBulk() && request.path().contains(generation);
  }
}
