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
          new Entry("single-write", USUAL, new SingleWriteCost()),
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
    double scale =
        Double.parseDouble(
            option(
                "scale",
                "1",
                "0\\.0{0,2}[1-9]\\d*|[1-9]\\d?(\\.\\d+)?",
                "a number from 0.001 to 99, such as 0.1"));
    int repeats =
        Integer.parseInt(option("repeats", "3", "[1-9]\\d?", "a whole number from 1 to 99"));
    List<String> names = ENTRIES.stream().map(Entry::name).distinct().toList();
    String all = String.join(",", names);
    List<String> chosen =
        List.of(
            option(
                    "only",
                    all,
                    "(%1$s)(,(%1$s))*".formatted(String.join("|", names)),
                    "any of " + all)
                .split(",", -1));
    Map<String, String> settings = new HashMap<>(LocalPostgres.DURABLE);
    settings.put("wal_level", "logical"); // For the peer alone.
    settings.put("shared_buffers", "1GB");
    settings.put("max_wal_size", "8GB");
    Servers servers = Servers.start(settings, "-Xms2g -Xmx2g");
    Rig rig = new Rig(servers, (int) (USUAL * scale), repeats);
    System.out.println(rig.describe());
    if (scale < 1) {
      System.out.println("At a scale below 1 the JVMs stay cold, and times come out far longer.");
    }
    warmUp(rig);
    for (Entry entry : ENTRIES) {
      if (chosen.contains(entry.name())) {
        int products = (int) (entry.products() * scale);
        if (products != rig.products()) {
          rig.close();
          rig = new Rig(servers, products, repeats);
        }
        System.out.printf("%s (%,d products)%n", entry.name(), products);
        System.out.println(run(entry, rig).indent(2));
      }
    }
    rig.close();
  }

  /** Figures are given only once the index has been found right. */
  static String run(Entry entry, Rig rig) {
    String figures = entry.measurement().measure(rig);
    rig.checkIndex();
    rig.reset();
    return figures;
  }

  /** Exits unless the value matches the pattern. */
  private static String option(String name, String usual, String pattern, String expected) {
    String value = Options.find("benchmark." + name).orElse(usual);
    if (!value.matches(pattern)) {
      System.err.printf("-Dbenchmark.%s is \"%s\". Give %s.%n", name, value, expected);
      System.exit(2);
    }
    return value;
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
