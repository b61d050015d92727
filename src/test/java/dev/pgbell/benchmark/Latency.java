package dev.pgbell.benchmark;

import java.util.ArrayList;
import java.util.List;

/** Write to realtime GET: from sleep, and among other writes. */
final class Latency implements Measurement {
  private static final int CHANGES_PER_REPEAT = 200;

  @Override
  public String measure(Rig rig) {
    rig.installAndLoad(Workload.FLAT);
    rig.startGateway();
    Probe probe = Probe.warmedUp(rig);
    int changes = rig.scaled(CHANGES_PER_REPEAT) * rig.repeats();
    List<String> lines = new ArrayList<>();
    lines.add("from sleep: " + Samples.of(changes, probe::millis).asLatency());
    for (int rate : List.of(50, 500, 5000)) {
      try (Writers writers = Writers.paced(rig, rate)) {
        // Larger batches run code that the JVMs have not compiled yet.
        Probe.warmedUp(rig);
        Samples millis = Samples.of(changes, probe::millis);
        lines.add(
            "at %,d writes/s (%,.0f reached): %s"
                .formatted(rate, writers.rate(), millis.asLatency()));
      }
    }
    rig.awaitDelivery();
    return String.join("\n", lines);
  }
}
