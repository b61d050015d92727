package dev.pgbell.benchmark;

/** The whole of {@code run --once} on a migrated database, the JVM's start included. */
record FirstLoad(Workload workload) implements Measurement {
  @Override
  public String measure(Rig rig) {
    return AgainstReplay.compare(rig, () -> rate(rig, workload));
  }

  static double rate(Rig rig, Workload workload) {
    rig.reset();
    rig.install(workload);
    return rig.products() / rig.time("run", "--once");
  }
}
