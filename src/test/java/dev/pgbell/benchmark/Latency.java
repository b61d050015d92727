package dev.pgbell.benchmark;

/** Write to realtime GET, on a gateway that has nothing else to do. */
final class Latency implements Measurement {
  private static final int CHANGES_PER_REPEAT = 300;

  @Override
  public String measure(Rig rig) {
    rig.installAndLoad(Workload.FLAT);
    Probe probe = Probe.warmedUp(rig);
    Samples millis = new Samples();
    for (int i = 0; i < CHANGES_PER_REPEAT * rig.repeats(); i++) {
      millis.add(probe.millis());
    }
    return Probe.describe(millis);
  }
}
