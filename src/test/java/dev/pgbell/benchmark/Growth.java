package dev.pgbell.benchmark;

import dev.pgbell.testing.Command;

/** Time and memory of a first load. It is taken on two shops, one ten times the other's size. */
final class Growth implements Measurement {
  @Override
  public String measure(Rig rig) {
    rig.install(Workload.FLAT);
    long start = System.nanoTime();
    Command gateway = rig.startLoading();
    double seconds = (System.nanoTime() - start) / 1e9;
    return "%.1f s, %.0f MB resident at the peak"
        .formatted(seconds, Memory.peakMegabytes(gateway.process()));
  }
}
