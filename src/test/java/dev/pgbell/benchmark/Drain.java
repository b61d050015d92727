package dev.pgbell.benchmark;

/** From the commit of one large UPDATE until a live gateway has delivered all of it. */
record Drain(Workload workload) implements Measurement {
  @Override
  public String measure(Rig rig) {
    rig.installAndLoad(workload);
    rig.startGateway();
    rate(rig); // A gateway that has been running has compiled its code.
    return AgainstReplay.compare(rig, () -> rate(rig));
  }

  static double rate(Rig rig) {
    return rate(rig, rig::awaitDelivery);
  }

  static double rate(Rig rig, Runnable awaitDelivery) {
    rig.settle();
    int rows = rig.bulkUpdate();
    return rows / Samples.seconds(awaitDelivery);
  }
}
