package dev.pgbell.rebuild;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.gateway.Traffic;
import dev.pgbell.testing.Command;
import dev.pgbell.testing.Fault;
import dev.pgbell.testing.HttpProxy;
import dev.pgbell.testing.JarCli;
import dev.pgbell.testing.Waiting;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

class KilledRebuildIT extends RebuildScenario {
  private static final int PRODUCTS = 3000;

  @Test
  void aRebuildThatIsKilledAtEachStepResumesAndNoSearchNotices() {
    growTo(PRODUCTS);
    Command gateway = follow(COLUMNS, "version: row_version");
    Traffic writers = writers(PRODUCTS);
    Traffic searchers = searchers(PRODUCTS);
    redefine(NEW_COLUMNS, "version: row_version");

    // Held from the start, or the gateway could finish the load between two rebuilds.
    Fault load = proxy.holdEvery(bulkTo(SECOND).and(bulk -> bulk.body().lines().count() > 1000));
    killAt(proxy.holdEvery(request("PUT", SECOND + "($|\\?)")));
    assertServing(FIRST);
    killAt(load);
    assertServing(FIRST);
    for (Predicate<HttpProxy.Request> step :
        List.of(
            request("POST", "/_forcemerge"),
            request("PUT", SECOND + "/_settings"),
            request("POST", SECOND + "/_mget"),
            request("POST", SECOND + "/_search"))) {
      killAt(proxy.holdEvery(step));
      writers.awaitSteps(20);
      assertServing(FIRST);
    }
    killAt(proxy.refuseEvery(request("POST", "/_aliases"), 503));
    assertServing(FIRST);
    // This swap is carried out after the process that asked for it has died. A gateway would
    // record it, and leave the next rebuild nothing to resume.
    gateway.stop();
    killAt(proxy.holdEvery(request("POST", "/_aliases")));
    pgbell.ok("rebuild", "products");
    pgbell.start("run");
    assertServing(SECOND);
    assertThat(search.indices()).containsExactly(FIRST, SECOND);
    writers.awaitSteps(50);
    writers.close();
    assertBothCurrent();

    try (Traffic later = writers(PRODUCTS)) {
      later.awaitSteps(20);
      pgbell.ok("rollback", "products");
      later.awaitSteps(20);
    }
    searchers.awaitSteps(1);
    assertServing(FIRST);
    assertBothCurrent();
  }

  private void killAt(Fault step) {
    Command rebuild = new JarCli(sandbox).start("rebuild", "products", "--force-merge");
    Waiting.await().until(() -> !step.caught().isEmpty() || !rebuild.isRunning());
    assertThat(rebuild.isRunning()).as(rebuild::err).isTrue();
    rebuild.kill();
    step.release();
  }
}
