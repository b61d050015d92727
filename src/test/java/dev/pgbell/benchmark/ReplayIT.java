package dev.pgbell.benchmark;

import static dev.pgbell.testing.Json.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgbell.testing.Database;
import dev.pgbell.testing.Sandbox;
import dev.pgbell.testing.Search;
import dev.pgbell.testing.Shop;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The benchmark's yardsticks must themselves be right. */
class ReplayIT {
  @AutoClose final Sandbox sandbox = Sandbox.create();
  final Database db = sandbox.db();
  final Search search = sandbox.search();

  @ParameterizedTest
  @EnumSource
  void replayHasARateOnlyIfEveryDocumentWasTaken(Workload workload) {
    Shop.load(db, 2_100);
    Replay replay = new Replay(db, search, workload, 2_100);

    assertThat(replay.documentsPerSecond(json("{}"))).isPositive();
    assertThatThrownBy(() -> replay.documentsPerSecond(json("{\"dynamic\": \"strict\"}")))
        .hasMessageContaining("documents replayed");
  }

  @Test
  void theCheckFindsAStaleEmbed() {
    Shop.load(db, 5);
    db.documents(Workload.JOINED.documentsQuery(), 1, 5)
        .forEach((id, source) ->
            search.request("PUT", "/{prefix}products/_doc/" + id, source.toString()).ok());
    IndexCheck.assertRight(db, search, Workload.JOINED);

    db.execute("UPDATE variant SET stock = -1 WHERE product_id = 3");

    assertThatThrownBy(() -> IndexCheck.assertRight(db, search, Workload.JOINED))
        .hasMessageContaining("1 documents differ");
  }
}
