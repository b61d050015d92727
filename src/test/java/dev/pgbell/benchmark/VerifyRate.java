package dev.pgbell.benchmark;

/** The whole of {@code verify} on an index that is right. */
final class VerifyRate implements Measurement {
  @Override
  public String measure(Rig rig) {
    rig.installAndLoad(Workload.FLAT);
    return AgainstReplay.compare(rig, () -> rig.products() / rig.time("verify", Workload.INDEX));
  }
}
