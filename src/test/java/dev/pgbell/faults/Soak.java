package dev.pgbell.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Foreground;
import dev.pgbell.testing.Options;
import dev.pgbell.testing.Waiting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@code mvn -q -Psoak}, with {@code -Dsoak.faults=500} and {@code -Dsoak.seed=1}. */
public final class Soak {
  private static final Logger LOG = LoggerFactory.getLogger(Soak.class);
  private static final int FAULTS_BETWEEN_CHECKS = 20;
  private static final Duration TIME_TO_HEAL = Duration.ofMinutes(3);

  private final Deployment deployment;
  private final Random random;
  private final Map<Mishap, Integer> struck = new EnumMap<>(Mishap.class);
  private final List<Long> millisToHeal = new ArrayList<>();
  private long compared;

  private Soak(Deployment deployment, Random random) {
    this.deployment = deployment;
    this.random = random;
  }

  public static void main(String[] args) {
    Foreground.enter();
    long seed = Options.find("soak.seed").map(Long::parseLong).orElseGet(System::currentTimeMillis);
    int count = Options.find("soak.faults").map(Integer::parseInt).orElse(500);
    System.out.println("Seed " + seed);
    List<Mishap> deck =
        Stream.of(Mishap.values())
            .flatMap(kind -> Collections.nCopies(kind.share, kind).stream())
            .toList();
    System.out.println(run(deck, count, seed, System.out::println));
  }

  /** Deals faults from the deck, which is shuffled each time it is used up. Returns the figures. */
  static String run(List<Mishap> deck, int count, long seed, Consumer<String> progress) {
    try (Deployment deployment = new Deployment(seed)) {
      long start = System.nanoTime();
      Soak soak = new Soak(deployment, new Random(seed));
      soak.check();
      List<Mishap> order = new ArrayList<>(deck);
      for (int done = 0; done < count; done++) {
        if (done % order.size() == 0) {
          Collections.shuffle(order, soak.random);
        }
        soak.strike(order.get(done % order.size()));
        if ((done + 1) % FAULTS_BETWEEN_CHECKS == 0 || done + 1 == count) {
          soak.check();
          progress.accept(
              "%d faults in %d s, all in step".formatted(done + 1, millisSince(start) / 1000));
        }
      }
      return soak.figures();
    }
  }

  private void strike(Mishap mishap) {
    LOG.info("{}", mishap);
    if (mishap.loss == Mishap.Loss.NONE) {
      mishap.strike(deployment, random);
    } else {
      // The reconcile that follows would mend what earlier faults had left wrong.
      check();
      deployment.watcher.lookAway(() -> {
        mishap.strike(deployment, random);
        check();
      });
    }
    struck.merge(mishap, 1, Integer::sum);
    deployment.gateways.forEach(gateway -> gateway.requests.forgetRequests());
    Writers.pause(random.nextInt(200));
  }

  /** Nothing is repaired or restarted here: the gateways have to catch up by themselves. */
  private void check() {
    deployment.writers.whilePaused(() -> {
      long start = System.nanoTime();
      Waiting.await()
          .atMost(TIME_TO_HEAL)
          .pollInterval(Duration.ofMillis(100))
          .untilAsserted(() -> {
            assertThat(
                    deployment
                        .sandbox
                        .db()
                        .rows("SELECT * FROM pgbell.status WHERE backlog > 0 OR NOT serving"))
                .isEmpty();
            compared += Oracle.assertInStep(deployment.sandbox);
          });
      millisToHeal.add(millisSince(start));
    });
    deployment.gateways.forEach(Member::assertWell);
    assertThat(deployment.watcher.regressions()).as("documents that went back").isEmpty();
    assertThat(deployment.writers.failures()).as("writes that failed").isEmpty();
  }

  private String figures() {
    Writers writers = deployment.writers;
    Watcher watcher = deployment.watcher;
    assertThat(watcher.changes.get())
        .as("changes that the watcher saw")
        .isGreaterThan(Writers.HOT_ITEMS);
    Collections.sort(millisToHeal);
    return String.format(
        Locale.ROOT,
        """
        Faults: %s
        Writers: %,d commits, and %,d failed attempts, all while PostgreSQL was down
        Oracle: %,d documents compared in %d checks, none wrong
        Watcher: %,d readings showed %,d changes, none to an older state
        In step after a pause in writing: median %,d ms, slowest %,d ms\
        """,
        struck,
        writers.commits.get(),
        writers.excusedFailures.get(),
        compared,
        millisToHeal.size(),
        watcher.readings.get(),
        watcher.changes.get(),
        millisToHeal.get(millisToHeal.size() / 2),
        Collections.max(millisToHeal));
  }

  static long millisSince(long nanos) {
    return Duration.ofNanos(System.nanoTime() - nanos).toMillis();
  }
}
