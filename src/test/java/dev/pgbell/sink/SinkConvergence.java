package dev.pgbell.sink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.Definition;
import dev.pgbell.Pgbell;
import dev.pgbell.PgbellBuilder;
import dev.pgbell.spi.Document;
import dev.pgbell.testing.Database;
import dev.pgbell.testing.Documents;
import dev.pgbell.testing.Sandbox;
import dev.pgbell.testing.TcpProxy;
import dev.pgbell.testing.Unchecked;
import dev.pgbell.testing.Waiting;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/**
 * Whatever fails while rows change, a sink ends up equal to the database. Two gateways keep an
 * index for each source of versions, one of them through a transform that drops documents.
 */
public abstract class SinkConvergence {
  /** Few, so that batches race for the same documents. */
  protected static final int IDS = 60;

  private static final List<String> CHANGES =
      List.of(
          "INSERT INTO item VALUES (%1$d, %2$d) ON CONFLICT (id) DO UPDATE SET stock = %2$d",
          "INSERT INTO item VALUES (%1$d, %2$d) ON CONFLICT DO NOTHING",
          "UPDATE item SET stock = stock + %2$d WHERE id %% 10 = %1$d %% 10",
          "DELETE FROM item WHERE id = %1$d AND stock <> %2$d",
          "INSERT INTO part SELECT id, %2$d FROM item WHERE id = %1$d ON CONFLICT DO NOTHING",
          "DELETE FROM part WHERE item_id = %1$d AND size > %2$d");

  @AutoClose protected final Sandbox sandbox = Sandbox.create();
  private final Database db = sandbox.db();
  private final TcpProxy postgres = sandbox.proxyPostgres();
  private final Random random = new Random(6);

  /** Gives a gateway what it needs to reach the sink. */
  protected abstract PgbellBuilder connect(PgbellBuilder builder);

  /** Sends an index to the sink. */
  protected abstract Definition direct(String index, Definition definition);

  protected abstract void setBroken(boolean broken);

  /** What a reader finds under the index's name, by id. */
  protected abstract Map<String, JsonNode> documents(String index);

  @Test
  void theSinkEndsUpEqualToTheDatabase() throws InterruptedException {
    db.execute(
        """
        CREATE TABLE item (id int PRIMARY KEY, stock int);
        CREATE TABLE part (item_id int REFERENCES item ON DELETE CASCADE, size int, PRIMARY KEY (item_id, size));
        INSERT INTO item SELECT n, n FROM generate_series(0, 40) n\
        """);
    Pgbell first = open();
    Pgbell second = open();
    first.migrate();
    first.start();
    second.start();
    changeUntil(() -> allAre(first, "live"));

    setBroken(true);
    changeUntil(() -> allAre(first, "failing"));
    first.close();
    setBroken(false);
    changeUntil(() -> allAre(second, "live"));
    assertConverged(second);

    // The database goes away while batches are on their way to the sink.
    change();
    postgres.cut();
    change();
    postgres.heal();
    Pgbell third = open();
    third.start();
    CompletableFuture<Void> rebuild =
        CompletableFuture.runAsync(() -> Unchecked.run(() -> third.rebuild("wholes")));
    changeUntil(rebuild::isDone);
    rebuild.join();
    assertConverged(third);
    assertThat(third.verify("wholes").differences() + third.verify("items").differences()).isZero();
  }

  private Pgbell open() {
    Definition item = Definition.table("item").columns("id", "stock");
    return sandbox.own(
        connect(Pgbell.builder().postgres(db.address().through(postgres).url()))
            .index("items", direct("items", item.version("row_version").transform("odd")))
            .index(
                "wholes",
                direct(
                    "wholes",
                    item.where("stock % 5 > 0")
                        .embed("sizes", Definition.table("part").set("value", "size"))))
            .transform(
                "odd",
                batch ->
                    batch.stream()
                        .filter(document -> document.source().get("stock").asInt() % 2 == 0)
                        .forEach(Document::drop))
            .build());
  }

  private void changeUntil(Callable<Boolean> condition) {
    Waiting.await()
        .until(() -> {
          change();
          return condition.call();
        });
  }

  private void change() {
    for (int i = 0; i < 20; i++) {
      db.execute(
          String.format(
              Locale.ROOT,
              CHANGES.get(random.nextInt(CHANGES.size())),
              random.nextInt(IDS),
              random.nextInt(10)));
    }
  }

  private static boolean allAre(Pgbell pgbell, String state) {
    return pgbell.status().indexes().stream().allMatch(index -> index.state().equals(state));
  }

  private void assertConverged(Pgbell pgbell) throws InterruptedException {
    assertThat(pgbell.await(Duration.ofMinutes(1))).isZero();
    Documents.assertSame(
        documents("items"), db.documents("SELECT id, to_json(item) FROM item WHERE stock % 2 = 1"));
    Documents.assertSame(
        documents("wholes"),
        db.documents(
            """
            SELECT id, json_build_object('id', id, 'stock', stock,
              'sizes', ARRAY(SELECT size FROM part WHERE item_id = id ORDER BY size))
            FROM item WHERE stock % 5 > 0\
            """));
  }
}
