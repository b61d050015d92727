package dev.pgbell.maintain;

import static java.util.stream.Collectors.toSet;

import dev.pgbell.document.Outlet;
import dev.pgbell.document.Outlets;
import dev.pgbell.postgres.Database;
import dev.pgbell.postgres.DatabaseException;
import dev.pgbell.spi.PgbellException;
import dev.pgbell.store.Definitions;
import dev.pgbell.store.Generation;
import dev.pgbell.store.Generations;
import dev.pgbell.store.Lane;
import dev.pgbell.store.Lock;
import dev.pgbell.store.Ownership;
import dev.pgbell.store.Queue;
import dev.pgbell.store.Staging;
import dev.pgbell.support.Backoff;
import dev.pgbell.support.Deadline;
import dev.pgbell.support.Signal;
import dev.pgbell.support.Threads;
import dev.pgbell.support.Troubles;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A gateway's chores: it notices what no trigger reports, starts loads, swaps in what has loaded,
 * and reconciles. Several gateways may run it, and each slow job is done by one of them.
 */
public final class Maintainer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Maintainer.class);
  private static final Duration INSPECT_EVERY = Duration.ofSeconds(5);
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(50);

  /** Delivery signals the end of a load. This is in case it missed the whole of it. */
  static final Duration DURING_A_LOAD = Duration.ofSeconds(1);

  /** What is going on with one generation's chores. */
  private static final class Chores {
    final Backoff backoff = Backoff.forRetries();
    volatile Deadline restsUntil = Deadline.now();
    volatile boolean running;

    /** Stays set while the generation rests, or one that often does would never be inspected. */
    boolean inspectionDue;

    volatile @Nullable String lastingFailure;
  }

  private final Database database;
  private final Outlets outlets;
  private final Upkeep upkeep;
  private final Map<String, Duration> verifyEvery;
  private final Troubles troubles = new Troubles();
  private final Signal signal = new Signal();
  private final Signal jobEnded = new Signal();
  private final Map<Integer, Chores> chores = new ConcurrentHashMap<>();
  private final ExecutorService thread = Threads.pool("maintain", 1);
  private final ExecutorService jobs = Threads.pool("job", 2);
  private Deadline nextInspection = Deadline.now();

  /** {@code verifyEvery} has the indexes that are verified on a schedule. */
  public Maintainer(Database database, Outlets outlets, Map<String, Duration> verifyEvery) {
    this.database = database;
    this.outlets = outlets;
    this.upkeep = new Upkeep(database, outlets);
    this.verifyEvery = verifyEvery;
  }

  public void start() {
    thread.execute(this::run);
  }

  /** For delivery, so that an outage which both meet is logged once. */
  public Troubles shareTroubles() {
    return troubles.share();
  }

  public void wake() {
    signal.raise();
  }

  /** Returns when a slow job ends, or else after the limit. */
  void awaitJob(Duration limit) throws InterruptedException {
    jobEnded.await(limit);
  }

  /** Why this generation's chores failed, if somebody has to mend it. */
  public Optional<String> lastingFailure(Generation generation) {
    return Optional.ofNullable(choresOf(generation).lastingFailure);
  }

  private void run() {
    Backoff retries = Backoff.forRetries();
    try {
      while (true) {
        Duration pause;
        try {
          pause = pass();
          troubles.clear("Upkeep");
          retries.reset();
        } catch (RuntimeException e) {
          // Delivery says it when the database is away.
          if (!(e instanceof DatabaseException away && away.mayPass())) {
            troubles.report("Upkeep", PgbellException.describe(e));
          }
          pause = retries.next();
        }
        TimeUnit.MILLISECONDS.sleep(SHORTEST_PAUSE.toMillis());
        signal.await(pause);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Returns how long nothing more needs doing, unless a signal comes. */
  private Duration pass() {
    boolean inspecting = nextInspection.hasPassed();
    if (inspecting) {
      database.ask(session -> {
        Definitions.inspect(session);
        return true;
      });
      nextInspection = Deadline.after(INSPECT_EVERY);
    }
    // In this order, a generation that is seen loading has its ranges in the survey.
    List<Generation> generations = database.ask(Generations::all);
    Set<Queue> queues =
        database.ask(Staging::survey).stream().map(Staging.Waiting::queue).collect(toSet());
    Duration pause = nextInspection.remaining();
    for (Generation generation : generations) {
      Chores state = choresOf(generation);
      boolean pending = generation.takesOver() || wantsReconcile(generation, queues);
      state.inspectionDue |= inspecting;
      if (state.restsUntil.hasPassed() && step(generation, queues, pending)) {
        pause = Duration.ZERO;
      } else if (queues.contains(generation.queue(Lane.LOAD))) {
        pause = Collections.min(List.of(pause, DURING_A_LOAD));
      } else if ((pending || isVerifyDue(generation) || state.inspectionDue) && !state.running) {
        // Generations of one index share a lock, and the one that lost it must get its turn.
        pause = Collections.min(List.of(pause, state.restsUntil.remaining()));
      }
    }
    return pause;
  }

  /** Returns whether the generation was changed. */
  private boolean step(Generation generation, Set<Queue> queues, boolean pending) {
    Chores state = choresOf(generation);
    boolean inspecting = state.inspectionDue;
    state.inspectionDue = false;
    boolean isNew = generation.state() == Generation.State.NEW;
    try {
      Outlet outlet = database.ask(session -> outlets.open(session, generation));
      if (outlet.equipment().lack().isPresent()) {
        // Not recorded in the database, since another gateway may have what this one lacks.
        state.lastingFailure =
            database.ask(session -> outlets.lack(session, generation.definition())).orElseThrow();
        state.restsUntil = Deadline.after(INSPECT_EVERY);
        return false;
      }
      if (inspecting) {
        new Succession(database, outlets).defend(outlet);
      }
      if ((inspecting || isNew) && upkeep.tend(outlet)) {
        return true;
      }
      if (isNew || state.running) {
        return false;
      }
      if ((pending || isVerifyDue(generation)) && !queues.contains(generation.queue(Lane.LOAD))) {
        state.running = true;
        jobs.execute(() -> work(outlet));
      } else if (inspecting) {
        succeeded(generation);
      }
    } catch (RuntimeException e) {
      failed(generation, PgbellException.describe(e), e);
    }
    return false;
  }

  private void work(Outlet seen) {
    Chores state = choresOf(seen.generation());
    try {
      Optional<Lock> lock = Lock.attempt(database, Audit.lockName(seen.generation().index()));
      if (lock.isEmpty()) {
        state.restsUntil = Deadline.after(Duration.ofMillis(500));
        return;
      }
      try (Lock held = lock.get()) {
        workUnderLock(
            database.ask(
                session -> outlets.open(session, Generations.reload(session, seen.generation()))));
      }
      succeeded(seen.generation());
    } catch (RuntimeException e) {
      failed(seen.generation(), seen.explain(e), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      state.running = false;
      signal.raise();
      jobEnded.raise();
    }
  }

  private void workUnderLock(Outlet outlet) throws InterruptedException {
    // Every restart leads here, by way of a reconcile.
    database.change(Ownership::confirm);
    Audit audit = new Audit(database, outlet);
    audit.catchUp();
    if (outlet.generation().takesOver()) {
      takeOver(outlet, audit);
    } else if (isVerifyDue(outlet.generation())) {
      Findings findings = Reconciler.run(database, outlet, Reconciler.Mode.REPAIR);
      if (findings.total() > 0 && !outlet.equipment().drifts()) {
        LOG.warn("{} They were repaired.", findings.toString().lines().findFirst().orElseThrow());
      }
    }
  }

  private void takeOver(Outlet outlet, Audit audit) throws InterruptedException {
    Generation generation = outlet.generation();
    if (generation.state() == Generation.State.LOADING) {
      audit.finishLoading();
      if (database.ask(session -> Generations.of(session, generation.index())).stream()
          .anyMatch(Generation::serving)) {
        audit.prove(true);
      } else {
        audit.checkCount();
      }
      database.change(session -> Generations.markReady(session, generation));
    }
    if (database.ask(session -> Generations.reload(session, generation)).takesOver()) {
      new Roster(database, outlets).serve(outlet, false);
    }
  }

  private boolean isVerifyDue(Generation generation) {
    Duration every = verifyEvery.get(generation.index());
    Generation.Verified last = generation.verified();
    return every != null
        && generation.state() == Generation.State.READY
        && (last == null || last.age().compareTo(every) >= 0);
  }

  private static boolean wantsReconcile(Generation generation, Set<Queue> queues) {
    return queues.stream()
        .anyMatch(queue -> queue.lane() == Lane.RECONCILE && queue.feeds(generation));
  }

  private void succeeded(Generation generation) {
    Chores state = choresOf(generation);
    state.backoff.reset();
    state.lastingFailure = null;
    troubles.clear(generation.toString());
    if (generation.obstacle() != null) {
      database.change(session -> Generations.setObstacle(session, generation, null));
    }
  }

  private void failed(Generation generation, String reason, RuntimeException failure) {
    if (Thread.currentThread().isInterrupted() || jobs.isShutdown()) {
      return;
    }
    Chores state = choresOf(generation);
    state.restsUntil = Deadline.after(state.backoff.next());
    state.lastingFailure =
        failure instanceof PgbellException known && known.mayPass() ? null : reason;
    troubles.report(generation.toString(), reason);
    try {
      database.change(session -> Generations.setObstacle(session, generation, reason));
    } catch (DatabaseException away) {
      // It has been logged, and the next attempt records it.
    }
  }

  private Chores choresOf(Generation generation) {
    return chores.computeIfAbsent(generation.id(), id -> new Chores());
  }

  @Override
  public void close() {
    jobs.shutdownNow();
    Threads.interrupt(thread);
    Threads.finish(jobs);
  }
}
