package dev.pgbell.benchmark;

/** From the commit of one large UPDATE until a live gateway has delivered all of it. */
record Drain(Workload workload) implements Measurement {
  @Override
  public String measure(Rig rig) {
    rig.installAndLoad(workload);
    rig.startGateway();
    return AgainstReplay.compare(
        rig,
        () -> {
          rig.settle();
          int rows = rig.bulkUpdate();
          return rows / Samples.seconds(rig::awaitDelivery);
        });
  }
}
