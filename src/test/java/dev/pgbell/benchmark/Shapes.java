package dev.pgbell.benchmark;

import dev.pgbell.testing.Pagila;
import dev.pgbell.testing.Waiting;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** First load and drain on tables that pgbell was not tuned to. Each is run once. */
final class Shapes implements Measurement {
  private static final int INDEXES = 50;
  private static final int ROWS_IN_EACH = 4_000;

  @Override
  public String measure(Rig shop) {
    List<String> lines = new ArrayList<>();
    Shape.ALL.forEach(shape -> lines.add(shape.name() + ": " + run(shop, shape, shape.rows(), 1)));
    lines.add(INDEXES + " indexes: " + run(shop, Shape.ALL.get(0), ROWS_IN_EACH, INDEXES));
    lines.add("Pagila: " + pagila(shop));
    return String.join("\n", lines);
  }

  private static String run(Rig shop, Shape shape, int usualRows, int indexes) {
    int rows = shop.scaled(usualRows);
    List<String> tables = IntStream.range(0, shop.scaled(indexes)).mapToObj(i -> "t" + i).toList();
    try (Rig rig = shop.another(1)) {
      tables.forEach(table -> shape.create(rig.db(), table, rows));
      rig.install(
          tables.stream()
              .map(table ->
                  "  %1$s: {table: %1$s, settings: {number_of_replicas: 0}}\n".formatted(table))
              .collect(Collectors.joining("", "indexes:\n", "")));
      double load = rig.time("run", "--once");
      rig.startLoading();
      tables.forEach(table -> rig.db().execute("UPDATE " + table + " SET n = 1"));
      double drain = Samples.seconds(rig::awaitDelivery);
      String busy = shape.equals(Shape.WIDE) ? "; " + searchableAt50PerSecond(rig, rows) : "";
      tables.forEach(table -> shape.assertIndexed(rig.sandbox(), table));
      return "%,d rows, load %.1f s, an update of all delivered %.1f s after its last commit%s"
          .formatted(rows * tables.size(), load, drain, busy);
    }
  }

  private static String searchableAt50PerSecond(Rig rig, int rows) {
    Samples millis;
    try (Writers writers =
        new Writers(rig.db(), 1, 50, "UPDATE t0 SET c0 = c0 + 1 WHERE id = ?", rows)) {
      millis =
          Samples.of(Math.min(rows, 15), () -> 1000 * Samples.seconds(() -> searchForChange(rig)));
    }
    rig.awaitDelivery();
    return "searchable at 50 writes/s: " + millis.asLatency();
  }

  private static void searchForChange(Rig rig) {
    long n = rig.db().number("UPDATE t0 SET n = n + 1 WHERE id = 1 RETURNING n");
    Waiting.await()
        .until(() ->
            rig.search().request("GET", "/{prefix}t0/_count?q=n:" + n).ok().get("count").asInt()
                == 1);
  }

  private static String pagila(Rig shop) {
    try (Rig rig = shop.another(1)) {
      Pagila.load(rig.db());
      rig.install("indexes:\n  film: {table: film}\n");
      String proposed = rig.pgbell().ok("init", "film", "customer", "rental").out();
      rig.install(proposed.substring(proposed.indexOf("indexes:")));
      double load = rig.time("run", "--once");
      List.of("film", "customer", "rental").forEach(index -> rig.time("verify", index));
      return "film, customer and rental as `init` proposes them, load %.1f s".formatted(load);
    } catch (org.opentest4j.TestAbortedException absent) {
      return absent.getMessage();
    }
  }
}
