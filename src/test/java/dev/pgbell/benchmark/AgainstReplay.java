package dev.pgbell.benchmark;

import java.util.function.DoubleSupplier;

/** Alternates a rate with replay, so that both meet the server in the same state. */
final class AgainstReplay {
  private AgainstReplay() {}

  static String compare(Rig rig, DoubleSupplier documentsPerSecond) {
    Samples rates = new Samples();
    Samples replays = new Samples();
    for (int i = 0; i < rig.repeats(); i++) {
      rates.add(documentsPerSecond.getAsDouble());
      replays.add(rig.replayRate());
    }
    return "%,.0f documents/s (%,.0f to %,.0f), replay %,.0f: %.2f of replay"
        .formatted(
            rates.median(),
            rates.percentile(0),
            rates.percentile(100),
            replays.median(),
            rates.median() / replays.median());
  }
}
