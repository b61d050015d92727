package dev.pgbell.benchmark;

import dev.pgbell.testing.Command;
import java.util.function.BooleanSupplier;

/** Write to realtime GET, for as long as bulk work on every product lasts. */
enum LatencyDuring implements Measurement {
  REBUILD(Workload.FLAT) {
    @Override
    BooleanSupplier begin(Rig rig) {
      Command rebuild = rig.pgbell().start("rebuild", Workload.INDEX);
      return () -> {
        if (rebuild.isRunning()) {
          return false;
        }
        rig.finish(rebuild);
        return true;
      };
    }
  },
  BACKLOG(Workload.FLAT) {
    @Override
    BooleanSupplier begin(Rig rig) {
      rig.db().execute("UPDATE product SET price = price + 1");
      return rig::isDelivered;
    }
  },
  FAN_OUT(Workload.JOINED) {
    @Override
    BooleanSupplier begin(Rig rig) {
      rig.db().execute("UPDATE brand SET name = name || 'x'");
      return rig::isDelivered;
    }
  };

  private final Workload workload;

  LatencyDuring(Workload workload) {
    this.workload = workload;
  }

  /** Starts the work, and returns the test of whether it has ended. */
  abstract BooleanSupplier begin(Rig rig);

  /** One run gives hundreds of readings, so it is not repeated. */
  @Override
  public String measure(Rig rig) {
    rig.installAndLoad(workload);
    Command gateway = rig.startGateway();
    Probe probe = Probe.warmedUp(rig);
    Samples millis = new Samples();
    BooleanSupplier ended = begin(rig);
    double seconds =
        Samples.seconds(() -> {
          do {
            millis.add(probe.millis());
          } while (!ended.getAsBoolean());
        });
    return "%s; the work took %.1f s, and the gateway %.0f MB resident"
        .formatted(millis.asLatency(), seconds, Memory.peakMegabytes(gateway.process()));
  }
}
