package dev.pgbell.benchmark;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Single-row commits that take 1 ms, as on a cloud disk, where NOTIFY's lock hurts most. */
final class CommitRate implements Measurement {
  private static final int CLIENTS = 32;

  /** A new session plans its statement and its triggers, which a pooled one has long done. */
  private static final int COMMITS_TO_PREPARE = 10;

  private static final Duration ROUND = Duration.ofSeconds(4);

  /** Until then, compilers in the gateway and the search server take much of a core. */
  private static final int ROUNDS_TO_COMPILE = 10;

  private static final String UPDATE = "UPDATE product SET views = views + 1 WHERE id = ?";

  private static final String ALWAYS_NOTIFY =
      """
      CREATE SCHEMA naive;
      CREATE TABLE naive.staging (id bigserial PRIMARY KEY, product_id bigint NOT NULL);
      CREATE FUNCTION naive.stage() RETURNS trigger LANGUAGE plpgsql AS $$
      BEGIN
        INSERT INTO naive.staging (product_id) VALUES (NEW.id);
        PERFORM pg_notify('naive', 'products');
        RETURN NULL;
      END $$;
      CREATE TRIGGER naive AFTER UPDATE ON product FOR EACH ROW EXECUTE FUNCTION naive.stage();
      """;

  @Override
  public String measure(Rig rig) {
    // For the whole database, so that the gateway's commits are as slow as the writers'.
    String alter = "ALTER DATABASE " + rig.db().address().database();
    rig.superuser()
        .execute(alter + " SET commit_delay = 1000; " + alter + " SET commit_siblings = 0");
    Samples plain = commitsPerSecond(rig, 1);

    rig.db().execute(ALWAYS_NOTIFY);
    Samples notifying = commitsPerSecond(rig, 1);
    rig.db().execute("DROP SCHEMA naive CASCADE");

    rig.installAndLoad(Workload.FLAT);
    Samples staging = commitsPerSecond(rig, 1);
    rig.startGateway();
    Samples live = commitsPerSecond(rig, ROUNDS_TO_COMPILE);
    double behind = Samples.seconds(rig::awaitDelivery);
    rig.superuser().execute(alter + " RESET ALL");
    return "%s with the gateway live (caught up %.1f s later), %s always notifying: %.1fx%n%s with no gateway: %.1fx; %s with no trigger"
        .formatted(
            live.asRate(),
            behind,
            notifying.asRate(),
            live.median() / notifying.median(),
            staging.asRate(),
            staging.median() / notifying.median(),
            plain.asRate());
  }

  /** At least one round is not counted, since whole pages are logged after a checkpoint. */
  private static Samples commitsPerSecond(Rig rig, int warmUps) {
    IntStream.range(0, warmUps).forEach(i -> round(rig));
    return Samples.of(rig.repeats(), () -> round(rig));
  }

  private static double round(Rig rig) {
    List<Callable<Double>> clients =
        Collections.nCopies(CLIENTS, client(rig, new CyclicBarrier(CLIENTS)));
    return Parallel.run(CLIENTS, clients).stream().mapToDouble(Double::doubleValue).sum();
  }

  /** All connect first, so that no client is timed while it has the server to itself. */
  private static Callable<Double> client(Rig rig, CyclicBarrier connected) {
    return () -> {
      try (Client writer = new Client(rig.db(), UPDATE, rig.products())) {
        for (int i = 0; i < COMMITS_TO_PREPARE; i++) {
          writer.commit();
        }
        connected.await(1, TimeUnit.MINUTES);
        long start = System.nanoTime();
        long commits = 0;
        while (System.nanoTime() - start < ROUND.toNanos()) {
          commits += writer.commit();
        }
        return commits * 1e9 / (System.nanoTime() - start);
      }
    };
  }
}
