package dev.pgbell.benchmark;

import dev.pgbell.testing.Unchecked;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** What a gateway costs while nothing is written. Each of its queries is then one transaction. */
final class Idle implements Measurement {
  /** PostgreSQL reports an idle session's counts up to ten seconds late. */
  private static final int SETTLING_SECONDS = 12;

  private static final int SECONDS = 30;

  @Override
  public String measure(Rig rig) {
    rig.installAndLoad(Workload.FLAT);
    // Autovacuum's transactions would be counted too.
    rig.superuser().execute("VACUUM ANALYZE");
    ProcessHandle gateway = rig.startGateway().process();
    pause(rig.scaled(SETTLING_SECONDS));
    long queries = transactions(rig);
    Duration cpu = cpu(gateway);
    double seconds = Samples.seconds(() -> pause(rig.scaled(SECONDS)));
    return "%.2f%% of a core, %.1f queries a second"
        .formatted(
            cpu(gateway).minus(cpu).toMillis() / 10.0 / seconds,
            (transactions(rig) - queries) / seconds);
  }

  private static void pause(int seconds) {
    Unchecked.run(() -> TimeUnit.SECONDS.sleep(seconds));
  }

  private static Duration cpu(ProcessHandle process) {
    return process.info().totalCpuDuration().orElseThrow();
  }

  private static long transactions(Rig rig) {
    return rig.db()
        .number(
            "SELECT xact_commit + xact_rollback FROM pg_stat_database WHERE datname = current_database()");
  }
}
