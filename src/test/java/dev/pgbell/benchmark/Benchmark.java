package dev.pgbell.benchmark;

import dev.pgbell.testing.Foreground;
import dev.pgbell.testing.LocalPostgres;
import dev.pgbell.testing.Options;
import dev.pgbell.testing.Servers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * {@code mvn -q -Pbenchmark}, with {@code -Dbenchmark.scale=0.1}, {@code -Dbenchmark.repeats=5} and
 * {@code -Dbenchmark.only=load-flat,latency}.
 */
public final class Benchmark {
  private static final int USUAL = 200_000;
  private static final int LARGE = 600_000;
  private static final int HUGE = 1_000_000;

  /** A measurement, and the size of the shop that it is taken on. */
  record Entry(String name, int products, Measurement measurement) {}

  static final List<Entry> ENTRIES =
      List.of(
          new Entry("drain-flat", USUAL, new Drain(Workload.FLAT)),
          new Entry("drain-joined", USUAL, new Drain(Workload.JOINED)),
          new Entry("fan-out", USUAL, new FanOut()),
          new Entry("latency", USUAL, new Latency()),
          new Entry("searchable", USUAL, new TimeToSearchable()),
          new Entry("bulk-update", USUAL, new BulkUpdateCost()),
          new Entry("commits", USUAL, new CommitRate()),
          new Entry("idle", USUAL, new Idle()),
          new Entry("hot-row", USUAL, new HotRow()),
          new Entry("slow-sink", USUAL, new SlowSink()),
          new Entry("commands", USUAL, new Commands()),
          new Entry("java-api", USUAL, new Embedded()),
          new Entry("table-sink", USUAL, new TableSinkRate()),
          new Entry("kafka", USUAL, new KafkaRate()),
          new Entry("peer", USUAL, new AgainstDebezium()),
          new Entry("shapes", USUAL, new Shapes()),
          new Entry("growth", USUAL, new Growth()),
          new Entry("load-flat", LARGE, new FirstLoad(Workload.FLAT)),
          new Entry("load-joined", LARGE, new FirstLoad(Workload.JOINED)),
          new Entry("verify", LARGE, new VerifyRate()),
          new Entry("during-rebuild", HUGE, LatencyDuring.REBUILD),
          new Entry("during-backlog", HUGE, LatencyDuring.BACKLOG),
          new Entry("during-fan-out", HUGE, LatencyDuring.FAN_OUT),
          new Entry("load-flat-large", 10 * USUAL, new FirstLoad(Workload.FLAT)),
          new Entry("growth", 10 * USUAL, new Growth()));

  private Benchmark() {}

  public static void main(String[] args) {
    Foreground.enter();
    double scale = Options.find("benchmark.scale").map(Double::parseDouble).orElse(1.0);
    int repeats = Options.find("benchmark.repeats").map(Integer::parseInt).orElse(3);
    List<String> all = ENTRIES.stream().map(Entry::name).distinct().toList();
    List<String> chosen =
        Options.find("benchmark.only").map(names -> List.of(names.split(",", -1))).orElse(all);
    if (!all.containsAll(chosen) || scale < 0.001 || repeats < 1) {
      System.err.println(
          "The scale must be 0.001 or more, repeats 1 or more, and -Dbenchmark.only takes any of "
              + String.join(",", all));
      System.exit(2);
    }
    Map<String, String> settings = new HashMap<>(LocalPostgres.DURABLE);
    settings.put("wal_level", "logical"); // For the peer alone.
    settings.put("shared_buffers", "1GB");
    settings.put("max_wal_size", "8GB");
    Servers servers = Servers.start(settings, "-Xms2g -Xmx2g");
    Rig rig = new Rig(servers, (int) (USUAL * scale), repeats);
    System.out.println(rig.describe());
    warmUp(rig);
    for (Entry entry : ENTRIES) {
      if (chosen.contains(entry.name())) {
        int products = (int) (entry.products() * scale);
        if (products != rig.products()) {
          rig.close();
          rig = new Rig(servers, products, repeats);
        }
        System.out.println(run(entry, rig));
      }
    }
    rig.close();
  }

  /** Figures are given only once the index has been found right. */
  static String run(Entry entry, Rig rig) {
    String figures = entry.measurement().measure(rig);
    rig.checkIndex();
    rig.reset();
    return "%s (%,d products)%n%s".formatted(entry.name(), rig.products(), figures.indent(2));
  }

  /** A cold search server is several times slower, which would flatter whatever ran second. */
  private static void warmUp(Rig rig) {
    rig.installAndLoad(Workload.FLAT);
    for (int i = 0; i < 3; i++) {
      rig.replayRate();
    }
    rig.time("verify", Workload.INDEX);
    rig.reset();
  }
}
