package dev.pgbell.faults;

import static dev.pgbell.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Fault;
import dev.pgbell.testing.HttpProxy.Request;
import dev.pgbell.testing.Sandbox;
import dev.pgbell.testing.Waiting;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SeveralGatewaysIT {
  private static final String VERIFIED_OFTEN =
      Items.INDEXES.replace("price]}", "price], verify: {every: 1s}}");

  @AutoClose final Sandbox sandbox = Sandbox.create();

  @Test
  void theyShareBatchesTakeTurnsAtChoresAndOutliveEachOther() {
    Items.load(sandbox);
    List<Member> gateways =
        Stream.of("a", "b").map(name -> new Member(sandbox, name, VERIFIED_OFTEN)).toList();
    gateways.forEach(Member::awaitFollowing);

    // One that failed says that it has healed, though the other delivered for it.
    Member failing = gateways.get(0);
    Fault refusal = failing.requests.refuseEvery(Request::isBulk, 503);
    Waiting.await()
        .until(() -> {
          sandbox.db().execute("UPDATE item SET price = price + 1");
          return failing.process().err().contains("WARN");
        });
    eventually(() -> assertThat(failing.process().err()).contains("working again"));
    refusal.release();

    // While one is stuck with a batch, the other takes the next.
    List<Fault> batches =
        gateways.stream().map(gateway -> gateway.requests.holdEvery(Request::isBulk)).toList();
    Waiting.await()
        .until(() -> {
          sandbox.db().execute("UPDATE item SET price = price + 1");
          return batches.stream().noneMatch(held -> held.caught().isEmpty());
        });
    batches.forEach(Fault::release);
    Items.awaitInStep(sandbox);

    // While one is stuck in a scheduled verify, the other goes through its chores and starts none.
    List<Fault> chores =
        gateways.stream()
            .map(
                gateway -> gateway.requests.holdEvery(request -> request.path().contains("/_mget")))
            .toList();
    int busy =
        Waiting.await()
            .until(
                () ->
                    chores.get(0).caught().isEmpty()
                        ? chores.get(1).caught().isEmpty() ? -1 : 1
                        : 0,
                found -> found >= 0);
    Member other = gateways.get(1 - busy);
    other.requests.forgetRequests();
    eventually(() ->
        assertThat(other.requests.requests())
            .filteredOn(request -> request.path().contains("plain_000001/_recovery"))
            .hasSizeGreaterThan(1));
    assertThat(chores.get(1 - busy).caught()).isEmpty();

    gateways.get(busy).process().kill();
    chores.get(1 - busy).awaitRequest();
    chores.forEach(Fault::release);
    sandbox.search().request("DELETE", "/{prefix}plain/_doc/5").ok();
    sandbox.db().execute(Items.CHANGES);
    Items.awaitInStep(sandbox);
  }
}
