package dev.pgbell.benchmark;

import dev.pgbell.testing.Command;

/** Write to realtime GET through the alias, for as long as {@code rebuild} runs. */
final class LatencyDuringRebuild implements Measurement {
  @Override
  public String measure(Rig rig) {
    rig.installAndLoad(Workload.FLAT);
    Probe probe = Probe.warmedUp(rig);
    Samples millis = new Samples();
    for (int i = 0; i < rig.repeats(); i++) {
      Command rebuild = rig.pgbell().start("rebuild", Workload.INDEX);
      do {
        millis.add(probe.millis());
      } while (rebuild.isRunning());
      rig.finish(rebuild);
      rig.time("prune", Workload.INDEX);
    }
    return Probe.describe(millis);
  }
}
