package dev.pgbell.maintain;

import dev.pgbell.document.Outlet;
import dev.pgbell.document.Outlets;
import dev.pgbell.plan.Plan;
import dev.pgbell.postgres.Database;
import dev.pgbell.postgres.DatabaseException;
import dev.pgbell.spi.PgbellException;
import dev.pgbell.store.Backlog;
import dev.pgbell.store.Generation;
import dev.pgbell.store.Generations;
import dev.pgbell.store.Lane;
import dev.pgbell.store.Lock;
import dev.pgbell.store.Parked;
import dev.pgbell.support.Backoff;
import dev.pgbell.support.Deadline;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What users ask of generations. Somebody must be delivering meanwhile. Every step can be repeated.
 */
public final class Rebuilds {
  private static final Logger LOG = LoggerFactory.getLogger(Rebuilds.class);

  private final Database database;
  private final Outlets outlets;
  private final Roster roster;

  public Rebuilds(Database database, Outlets outlets) {
    this.database = database;
    this.outlets = outlets;
    this.roster = new Roster(database, outlets);
  }

  /** Returns what the check of the new generation found, which is nothing wrong. */
  public Findings rebuild(Plan plan, RebuildOptions options, Consumer<Progress> progress)
      throws InterruptedException {
    Outlet outlet = open(roster.beginRebuild(plan, options.rate()));
    return Retries.whileItMayPass(
        outlet.generation().toString(),
        () -> {
          load(outlet, progress);
          return exclusively(
              outlet,
              audit -> {
                if (options.forceMerge()) {
                  // Before the replicas are made, so that they copy the merged files.
                  LOG.info("{}: merging", outlet.generation());
                  outlet.sink().compact(outlet.destination());
                }
                Findings findings = finish(audit);
                if (options.swap()) {
                  roster.serve(outlet, false);
                }
                return findings;
              });
        });
  }

  /** Returns the name of the generation that now serves. */
  public String promote(String index, boolean replaceStranger) throws InterruptedException {
    List<Generation> generations = generations(index);
    int serving = servingNumber(generations);
    Generation next =
        Roster.newest(
                generations,
                other -> !other.serving() && (other.number() > serving || !other.hasServed()))
            .or(() -> Roster.newest(generations, other -> replaceStranger && other.serving()))
            .orElseThrow(() ->
                new PgbellException(
                    index
                        + " has no generation to promote. `pgbell rebuild "
                        + index
                        + " --no-swap` builds one."));
    if (next.state() == Generation.State.NEW || isLoading(next)) {
      throw new PgbellException(
          next + " has not finished loading. `pgbell rebuild " + index + "` resumes it.");
    }
    Outlet outlet = open(next);
    return exclusively(
        outlet,
        audit -> {
          finish(audit);
          roster.serve(outlet, replaceStranger);
          return outlet.name();
        });
  }

  /** Returns the name of the generation that now serves. */
  public String rollback(String index) throws InterruptedException {
    List<Generation> generations = generations(index);
    int serving = servingNumber(generations);
    Outlet outlet =
        open(
            Roster.newest(generations, other -> other.hasServed() && other.number() < serving)
                .orElseThrow(() ->
                    new PgbellException(
                        index
                            + " has no earlier generation to go back to. Put the old definition in the file, and run `pgbell rebuild "
                            + index
                            + "`.")));
    try {
      return exclusively(
          outlet,
          audit -> {
            audit.requireCurrent();
            roster.serve(outlet, false);
            return outlet.name();
          });
    } catch (PgbellException e) {
      throw new PgbellException(
          "Not rolled back, because " + outlet.name() + " is not current. " + e.getMessage(), e);
    }
  }

  /** Checks the generation with this number, or else the serving one. */
  public Findings verify(String index, @Nullable Integer number, boolean repair)
      throws InterruptedException {
    Outlet outlet =
        open(
            Roster.newest(
                    generations(index),
                    other -> number == null ? other.serving() : other.number() == number)
                .orElseThrow(() ->
                    new PgbellException(
                        index
                            + (number == null
                                ? " is not being served yet"
                                : " has no generation " + number)
                            + ". See `pgbell status`.")));
    return explained(
        outlet,
        () ->
            Reconciler.run(
                database, outlet, repair ? Reconciler.Mode.REPAIR : Reconciler.Mode.REPORT));
  }

  private void load(Outlet outlet, Consumer<Progress> progress) throws InterruptedException {
    Upkeep upkeep = new Upkeep(database, outlets);
    long start = System.nanoTime();
    Deadline nextUpkeep = Deadline.now();
    for (Backoff backoff = new Backoff(Duration.ofMillis(10), Duration.ofMillis(200));
        ;
        backoff.pause()) {
      if (nextUpkeep.hasPassed()) {
        upkeep.tend(open(outlet.generation()));
        nextUpkeep = Deadline.after(Duration.ofSeconds(5));
      }
      boolean done = !isLoading(outlet.generation());
      Generation now = open(outlet.generation()).generation();
      Generation.Problem problem = now.problemWithin(Duration.ofNanos(System.nanoTime() - start));
      if (problem != null && !problem.mayPass()) {
        throw new PgbellException(now + ": " + problem.message());
      }
      long parked = now.hasParked() ? database.ask(session -> Parked.count(session, now)) : 0;
      progress.accept(
          new Progress(
              outlet.name(),
              now.loaded(),
              done ? now.loaded() : Math.max(now.expected(), now.loaded()),
              parked,
              done));
      if (done) {
        return;
      }
    }
  }

  private boolean isLoading(Generation generation) {
    return database.ask(
        session -> Backlog.whole().remains(session, generation, List.of(Lane.LOAD)));
  }

  /** Makes a loaded generation fit to serve, or throws. */
  private Findings finish(Audit audit) throws InterruptedException {
    Generation generation = audit.outlet().generation();
    if (generation.state() != Generation.State.READY) {
      audit.finishLoading();
    }
    LOG.info("{}: verifying", generation);
    Findings findings = audit.prove(false);
    database.change(session -> Generations.markReady(session, generation));
    return findings;
  }

  private interface Job<T> {
    T run(Audit audit) throws InterruptedException;
  }

  private <T> T exclusively(Outlet outlet, Job<T> job) throws InterruptedException {
    try (Lock held = Lock.await(database, Audit.lockName(outlet.generation().index()))) {
      return explained(outlet, () -> job.run(new Audit(database, outlet)));
    }
  }

  private static <T> T explained(Outlet outlet, Retries.Step<T> step) throws InterruptedException {
    try {
      return step.run();
    } catch (DatabaseException e) {
      throw new PgbellException(outlet.explain(e), e.mayPass());
    }
  }

  private static int servingNumber(List<Generation> generations) {
    return Roster.newest(generations, Generation::serving).map(Generation::number).orElse(0);
  }

  private List<Generation> generations(String index) {
    return database.ask(session -> Generations.of(session, index));
  }

  private Outlet open(Generation generation) {
    return database.ask(session -> outlets.open(session, Generations.reload(session, generation)));
  }
}
