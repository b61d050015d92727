package dev.pgbell.rebuild;

import static dev.pgbell.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Fault;
import dev.pgbell.testing.HttpProxy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeletedIndexIT extends RebuildScenario {
  @ParameterizedTest
  @ValueSource(
      strings = {"UPDATE product SET price = 7 WHERE id = 42", "DELETE FROM product WHERE id = 42"})
  void aWriteDoesNotRecreateItButHasItRebuilt(String write) {
    follow(COLUMNS);
    Fault stray = proxy.holdNext(HttpProxy.Request::isBulk);
    db.execute(write);
    stray.awaitRequest();

    search.deleteIndex(FIRST);
    assertThat(stray.release().get(0).body()).contains("index_not_found_exception");

    assertRebuilt();
  }

  @Test
  void aGatewayNoticesAtItsStartWithNoWriteAtAll() {
    load(COLUMNS);
    search.deleteIndex(FIRST);

    pgbell.ok("run", "--once");

    assertThat(search.indicesBehind("products")).hasSize(1);
    assertRebuilt();
  }

  @Test
  void anIdleGatewayPutsBackAnAliasAndThenAnIndex() {
    follow(COLUMNS);

    search.request("DELETE", "/{prefix}" + FIRST + "/_alias/{prefix}products").ok();
    awaitServing(FIRST);

    search.deleteIndex(FIRST);
    assertRebuilt();
  }

  /** Whole from the first moment at which the name can be searched again. */
  private void assertRebuilt() {
    eventually(() -> assertThat(search.indicesBehind("products")).hasSize(1));
    assertHolds("products", EVERY_PRODUCT);
    assertThat(search.indices()).isEqualTo(search.indicesBehind("products"));
  }
}
