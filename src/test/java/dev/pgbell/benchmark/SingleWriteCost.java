package dev.pgbell.benchmark;

import dev.pgbell.testing.Unchecked;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** What the triggers add to the time of a lone write, which also has to wake the gateway. */
final class SingleWriteCost implements Measurement {
  private static final int WRITES_PER_REPEAT = 200;

  /** Long enough for the gateway to deliver the last write and go back to sleep. */
  private static final Duration GAP = Duration.ofMillis(20);

  @Override
  public String measure(Rig rig) {
    rig.createTwin();
    rig.installAndLoad(Workload.FLAT);
    rig.startGateway();
    Probe.warmedUp(rig);
    Samples plain = new Samples();
    Samples captured = new Samples();
    try (Client twin = writerOf(rig, "twin");
        Client product = writerOf(rig, "product")) {
      for (int i = 0; i < rig.scaled(WRITES_PER_REPEAT) * rig.repeats(); i++) {
        plain.add(millis(twin));
        captured.add(millis(product));
      }
    }
    rig.awaitDelivery();
    rig.db().execute("DROP TABLE twin, twin_children");
    return "%s%nwith no trigger: %s".formatted(captured.asLatency(), plain.asLatency());
  }

  private static Client writerOf(Rig rig, String table) {
    String update = "UPDATE " + table + " SET views = views + 1 WHERE id = ?";
    return Unchecked.get(() -> new Client(rig.db(), update, rig.products()));
  }

  private static double millis(Client writer) {
    LockSupport.parkNanos(GAP.toNanos());
    return 1000 * Samples.seconds(() -> Unchecked.run(writer::commit));
  }
}
