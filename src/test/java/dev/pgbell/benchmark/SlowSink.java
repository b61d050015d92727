package dev.pgbell.benchmark;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A sink that is 20 ms away, against one that is not. Both are reached through the same proxy. */
final class SlowSink implements Measurement {
  private static final Duration ROUND_TRIP = Duration.ofMillis(20);
  private static final int CHANGES_PER_REPEAT = 50;

  @Override
  public String measure(Rig near) {
    try (Rig rig = near.another(near.products());
        DelayLine line = new DelayLine(near.search().url())) {
      rig.sandbox().reachSearchAt(line.url());
      List<String> lines = new ArrayList<>();
      for (Duration delay : List.of(Duration.ZERO, ROUND_TRIP)) {
        line.delay(delay);
        Samples load = Samples.of(rig.repeats(), () -> FirstLoad.rate(rig, Workload.FLAT));
        rig.startGateway();
        Samples drain = Samples.of(rig.repeats(), () -> Drain.rate(rig));
        Samples millis =
            Samples.of(rig.scaled(CHANGES_PER_REPEAT) * rig.repeats(), new Probe(rig)::millis);
        rig.checkIndex();
        rig.reset();
        lines.add(
            "%d ms added: load %s, drain %s, %s"
                .formatted(delay.toMillis(), load.asRate(), drain.asRate(), millis.asLatency()));
      }
      return String.join("\n", lines);
    }
  }
}
