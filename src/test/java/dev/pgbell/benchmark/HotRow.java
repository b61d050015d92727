package dev.pgbell.benchmark;

/** Other rows' latency while one row is written 2,000 times a second. */
final class HotRow implements Measurement {
  private static final int CHANGES_PER_REPEAT = 100;

  @Override
  public String measure(Rig rig) {
    rig.installAndLoad(Workload.FLAT);
    rig.startGateway();
    Probe probe = Probe.warmedUp(rig);
    String figures;
    try (Writers writers =
        new Writers(rig.db(), 1, 2000, "UPDATE product SET price = price + 1 WHERE id = ?", 1)) {
      Samples millis = Samples.of(rig.scaled(CHANGES_PER_REPEAT) * rig.repeats(), probe::millis);
      figures = "at %,.0f writes/s to one row: %s".formatted(writers.rate(), millis.asLatency());
    }
    return figures + "; caught up %.2f s later".formatted(Samples.seconds(rig::awaitDelivery));
  }
}
