package dev.pgbell.benchmark;

import dev.pgbell.testing.Foreground;
import dev.pgbell.testing.LocalPostgres;
import dev.pgbell.testing.Options;
import dev.pgbell.testing.Sandbox;
import dev.pgbell.testing.Servers;
import java.io.PrintStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * {@code mvn -q -Pbenchmark}, with {@code -Dbenchmark.products=600000}, {@code
 * -Dbenchmark.repeats=5} and {@code -Dbenchmark.only=load-flat,latency}.
 */
public final class Benchmark {
  static final Map<String, Measurement> MEASUREMENTS = measurements();

  private Benchmark() {}

  private static Map<String, Measurement> measurements() {
    Map<String, Measurement> all = new LinkedHashMap<>();
    all.put("load-flat", new FirstLoad(Workload.FLAT));
    all.put("load-joined", new FirstLoad(Workload.JOINED));
    all.put("drain-flat", new Drain(Workload.FLAT));
    all.put("drain-joined", new Drain(Workload.JOINED));
    all.put("fan-out", new FanOut());
    all.put("latency", new Latency());
    all.put("bulk-update", new BulkUpdateCost());
    all.put("commits", new CommitRate());
    all.put("verify", new VerifyRate());
    all.put("rebuild-latency", new LatencyDuringRebuild());
    return all;
  }

  public static void main(String[] args) {
    Foreground.enter();
    int products = Options.find("benchmark.products").map(Integer::parseInt).orElse(200_000);
    int repeats = Options.find("benchmark.repeats").map(Integer::parseInt).orElse(3);
    List<String> chosen =
        Options.find("benchmark.only")
            .map(names -> List.of(names.split(",", -1)))
            .orElse(List.copyOf(MEASUREMENTS.keySet()));
    if (!MEASUREMENTS.keySet().containsAll(chosen) || products < 1 || repeats < 1) {
      System.err.println(
          "Products and repeats must be above 0, and -Dbenchmark.only takes any of "
              + String.join(",", MEASUREMENTS.keySet()));
      System.exit(2);
    }
    try (Sandbox sandbox =
        Sandbox.on(Servers.start(LocalPostgres.DURABLE, "-Xms2g -Xmx2g"), "benchmark")) {
      Rig rig = new Rig(sandbox, products, repeats);
      System.out.println(rig.describe());
      warmUp(rig);
      chosen.forEach(name -> run(name, rig, System.out));
    }
  }

  /** A figure is printed only once the index has been found right. */
  static void run(String name, Rig rig, PrintStream out) {
    Measurement measurement = MEASUREMENTS.get(name);
    String figures = measurement.measure(rig);
    rig.checkIndex();
    out.printf("%-16s %s%n", name, figures);
    rig.reset();
  }

  /** A cold search server is several times slower, which would flatter whatever ran second. */
  private static void warmUp(Rig rig) {
    rig.installAndLoad(Workload.FLAT);
    for (int i = 0; i < 3; i++) {
      rig.replayRate();
    }
    rig.reset();
  }
}
