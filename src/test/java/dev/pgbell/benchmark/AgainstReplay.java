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
    return "%s, replay %s: %.2f of replay"
        .formatted(rates.asRate(), replays.asRate(), rates.median() / replays.median());
  }
}
