package dev.pgbell.sink.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.config.Config;
import dev.pgbell.sink.Samples;
import dev.pgbell.sink.SinkContract;
import dev.pgbell.spi.Destination;
import dev.pgbell.spi.Sink;
import dev.pgbell.testing.Sandbox;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class TableSinkContractIT extends SinkContract {
  @AutoClose final Sandbox sandbox = Sandbox.create();

  @Override
  protected Sink openEmptySink() {
    Config config = Config.read(sandbox.configure("indexes: {items: {table: item}}"), Map.of());
    return new TableSink(
        sandbox.own(new dev.pgbell.postgres.Database(config.postgres())),
        true,
        "public",
        index -> index,
        new Columns(Map.of("name", "text", "price", "numeric"), List.of(List.of("name")), true));
  }

  @Test
  void aDeleteIsForgottenOnlyWhenItIsOld() {
    sink.create(Samples.FIRST, Samples.LAYOUT);
    sandbox
        .db()
        .execute(
            """
            INSERT INTO items_000001 (_id, _version, _deleted_at)
            VALUES ('old', 3, now() - interval '2 hours'), ('recent', 3, now() - interval '30 minutes')\
            """);
    sink.write(Samples.FIRST, List.of(Samples.put("empty", 2, "{ }")));
    assertThat(sandbox.db().column("SELECT _id FROM items_000001"))
        .containsExactlyInAnyOrder("recent", "empty");
  }

  @Test
  void aClaimStaysUntilItIsDismissed() {
    assertThat(sink.claim(Samples.FIRST)).isFalse();
    sink.create(Samples.FIRST, Samples.LAYOUT);
    assertThat(sink.claim(new Destination("items", 1, "their-database", null))).isFalse();
    assertThat(sink.isClaimed(Samples.FIRST)).isFalse();
    assertThat(sink.claim(Samples.FIRST)).isTrue();
    assertThat(sink.isClaimed(Samples.FIRST)).isTrue();
    sink.dismissClaim(Samples.FIRST);
    assertThat(sink.isClaimed(Samples.FIRST)).isFalse();
  }
}
