package dev.pgbell.testing;

import static dev.pgbell.testing.HttpProxy.bulkWith;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgbell.testing.HttpProxy.Request;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ProxiesIT {
  @AutoClose final Sandbox sandbox = Sandbox.create();
  final TcpProxy network = sandbox.proxyPostgres();
  final PostgresAddress proxied = sandbox.db().address().through(network);
  final HttpProxy proxy = sandbox.proxySearch();

  @Test
  void aCutEndsConnectionsUntilItHeals() {
    Session session = sandbox.own(proxied.connect());

    network.cut();
    assertThatThrownBy(() -> session.execute("SELECT 1")).hasMessageContaining("I/O error");
    assertThatThrownBy(proxied::connect).hasMessageContaining("PSQLException");

    network.heal();
    assertThat(sandbox.own(proxied.connect()).number("SELECT 1")).isEqualTo(1);
  }

  @Test
  void silenceHoldsAQueryBackWhileNewConnectionsWork() {
    Session forgotten = sandbox.own(proxied.connect());
    network.silenceOpenConnections();
    var answer = CompletableFuture.supplyAsync(() -> forgotten.number("SELECT 1"));

    assertThat(sandbox.own(proxied.connect()).number("SELECT 2")).isEqualTo(2);
    assertThat(answer).isNotDone();

    network.heal();
    assertThat(answer.join()).isEqualTo(1);
  }

  @Test
  void aDelayAppliesInBothDirections() {
    Session session = sandbox.own(proxied.connect());
    network.delay(Duration.ofMillis(50));
    long start = System.nanoTime();

    session.execute("SELECT 1");

    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(100));
  }

  @Test
  void aHeldWriteIsOvertaken() {
    Fault late = proxy.holdNext(bulkWith("\"price\":20"));
    var first = CompletableFuture.supplyAsync(() -> writePrice(20));
    late.awaitRequest();
    writePrice(18).ok();
    assertThat(storedPrice()).isEqualTo(18);

    assertThat(late.release()).containsExactly(first.join());

    assertThat(storedPrice()).isEqualTo(20);
    assertThat(proxy.requests()).hasSize(2).allMatch(Request::isBulk);
  }

  @Test
  void aWriteWhoseReplyIsLostIsStored() {
    proxy.loseNextReply(Request::isBulk);

    assertThatThrownBy(() -> writePrice(20)).hasMessageContaining("IOException");

    assertThat(storedPrice()).isEqualTo(20);
  }

  @Test
  void aRefusedWriteNeverReachesTheServer() {
    Fault overload = proxy.refuseEvery(Request::isBulk, 429);
    assertThat(writePrice(20).status()).isEqualTo(429);
    assertThat(writePrice(20).status()).isEqualTo(429);
    assertThat(sandbox.search().get("products", 42)).isEmpty();

    overload.release();

    assertThat(writePrice(20).status()).isEqualTo(200);
  }

  private Search.Response writePrice(int price) {
    String body = "{\"index\":{\"_id\":\"42\"}}\n{\"price\":" + price + "}\n";
    return new Search(proxy.url(), sandbox.search().prefix())
        .request("POST", "/{prefix}products/_bulk", body);
  }

  private int storedPrice() {
    return sandbox.search().source("products", 42).get("price").asInt();
  }
}
