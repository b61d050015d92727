package dev.pgbell.benchmark;

import dev.pgbell.testing.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** pgbell and Debezium take turns at the same first load, drain and single changes. */
final class AgainstDebezium implements Measurement {
  private static final Path CHART = Path.of("target", "benchmark.svg");
  private static final int CHANGES_PER_REPEAT = 200;

  /** What was measured of one of them. */
  private static final class Figures {
    final Samples load = new Samples();
    final Samples drain = new Samples();
    final Samples update = new Samples();
    final Samples latency = new Samples();
    final Samples memory = new Samples();

    @Override
    public String toString() {
      return "load %s; drain %s; UPDATE and drain %.2f s; %s; %.0f MB resident"
          .formatted(
              load.asRate(), drain.asRate(), update.median(), latency.asLatency(), memory.median());
    }
  }

  @Override
  public String measure(Rig rig) {
    String classPath = Debezium.classPath(rig.sandbox().folder());
    Figures pgbell = new Figures();
    Figures debezium = new Figures();
    for (int i = 0; i < rig.repeats(); i++) {
      rig.install(Workload.FLAT);
      long start = System.nanoTime();
      follow(rig, rig.startLoading().process(), start, rig::awaitDelivery, pgbell);
      rig.checkIndex();
      JsonNode mappings = rig.mappings();
      rig.reset();

      start = System.nanoTime();
      try (Debezium peer = new Debezium(rig, classPath, mappings)) {
        follow(rig, peer.process(), start, new Probe(rig)::awaitNextChange, debezium);
        IndexCheck.assertRight(rig.db(), rig.search(), Workload.FLAT);
      }
      rig.reset();
    }
    draw(pgbell, debezium);
    return "pgbell: %s%nDebezium: %s%nThe chart is in %s.".formatted(pgbell, debezium, CHART);
  }

  private static void follow(
      Rig rig, ProcessHandle process, long start, Runnable awaitDelivery, Figures figures) {
    figures.load.add(rig.products() * 1e9 / (System.nanoTime() - start));
    Drain.rate(rig, awaitDelivery);
    rig.settle();
    figures.update.add(
        Samples.seconds(() -> {
          int rows = rig.bulkUpdate();
          figures.drain.add(rows / Samples.seconds(awaitDelivery));
        }));
    Probe probe = Probe.warmedUp(rig);
    IntStream.range(0, rig.scaled(CHANGES_PER_REPEAT))
        .forEach(i -> figures.latency.add(probe.millis()));
    figures.memory.add(Memory.peakMegabytes(process));
  }

  private static void draw(Figures pgbell, Figures debezium) {
    Chart chart = new Chart("pgbell", "Debezium");
    chart.add("First load, documents/s (more is better)", "%,.0f", pgbell.load, debezium.load);
    chart.add("Drain, documents/s (more is better)", "%,.0f", pgbell.drain, debezium.drain);
    chart.add("UPDATE and drain, s (less is better)", "%.2f", pgbell.update, debezium.update);
    chart.add("Write to GET, median ms (less is better)", "%.1f", pgbell.latency, debezium.latency);
    chart.add("Peak resident MB (less is better)", "%.0f", pgbell.memory, debezium.memory);
    Unchecked.run(() -> Files.writeString(CHART, chart.svg()));
  }
}
