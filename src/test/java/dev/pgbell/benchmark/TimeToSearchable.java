package dev.pgbell.benchmark;

/** Write to search result. Each write follows a refresh closely, which is the worst moment. */
final class TimeToSearchable implements Measurement {
  private static final int CHANGES_PER_REPEAT = 8;

  @Override
  public String measure(Rig rig) {
    rig.installAndLoad(Workload.FLAT);
    rig.startGateway();
    Probe probe = Probe.warmedUp(rig);
    return Samples.of(rig.scaled(CHANGES_PER_REPEAT) * rig.repeats(), probe::millisToSearch)
        .asLatency();
  }
}
