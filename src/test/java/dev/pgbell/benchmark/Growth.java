package dev.pgbell.benchmark;

import dev.pgbell.testing.Command;

/** Time and memory of a first load, at one size and at ten times that. */
final class Growth implements Measurement {
  @Override
  public String measure(Rig rig) {
    String small = load(rig);
    try (Rig large = rig.another(10 * rig.products())) {
      String figures = small + "\n" + load(large);
      large.checkIndex();
      return figures;
    }
  }

  private static String load(Rig rig) {
    rig.install(Workload.FLAT);
    long start = System.nanoTime();
    Command gateway = rig.startLoading();
    double seconds = (System.nanoTime() - start) / 1e9;
    return "%,d products: %.1f s, %.0f MB resident"
        .formatted(rig.products(), seconds, Memory.peakMegabytes(gateway.process()));
  }
}
