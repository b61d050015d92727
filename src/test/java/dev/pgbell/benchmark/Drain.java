package dev.pgbell.benchmark;

import java.util.stream.IntStream;

/** From the commit of one large UPDATE until a live gateway has delivered all of it. */
record Drain(Workload workload) implements Measurement {
  static final int WARM_UP_DRAINS = 3;

  @Override
  public String measure(Rig rig) {
    rig.installAndLoad(workload);
    rig.startGateway();
    // A gateway that has been running has compiled its code.
    IntStream.range(0, WARM_UP_DRAINS).forEach(i -> rate(rig));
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
