package dev.pgbell.maintain;

import static java.util.Objects.requireNonNullElse;

import dev.pgbell.document.Outlet;
import dev.pgbell.document.Outlets;
import dev.pgbell.postgres.Database;
import dev.pgbell.spi.PgbellException;
import dev.pgbell.store.Backlog;
import dev.pgbell.store.Definitions;
import dev.pgbell.store.Generation;
import dev.pgbell.store.Generations;
import dev.pgbell.store.Lane;
import dev.pgbell.store.Parked;
import dev.pgbell.support.Backoff;
import dev.pgbell.support.Deadline;
import dev.pgbell.support.Lists;
import dev.pgbell.support.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Waits until everything that was committed before it was made is searchable. */
public final class Waiter {
  private static final List<Lane> AWAITED = Lists.concat(Backlog.DELIVERY, List.of(Lane.RECONCILE));

  private final Database database;
  private final Outlets outlets;
  private final List<String> indexes;
  private final Backlog backlog;
  private final long start = System.nanoTime();

  public Waiter(Database database, Outlets outlets, List<String> indexes) {
    this.database = database;
    this.outlets = outlets;
    this.indexes = indexes;
    database.change(Definitions::inspect);
    this.backlog = database.ask(Backlog::soFar);
  }

  /** Leaves rebuilds aside. Returns how many documents are parked. */
  public long await(Duration timeout) throws InterruptedException {
    Deadline deadline = Deadline.after(timeout);
    for (Backoff backoff = Backoff.forPolling(); ; backoff.pause()) {
      Optional<String> holdup;
      try {
        holdup = holdup(generations(), false);
      } catch (PgbellException e) {
        if (!e.mayPass()) {
          throw e;
        }
        holdup = Optional.of(String.valueOf(e.getMessage()));
      }
      if (holdup.isEmpty()) {
        return parked();
      }
      if (deadline.hasPassed()) {
        throw new PgbellException(
            "Not everything was searchable after " + Words.duration(timeout) + ". " + holdup.get());
      }
    }
  }

  /** Waits for loads too, until this process meets a failure that somebody has to mend. */
  public long awaitAll(Maintainer maintainer) throws InterruptedException {
    Backoff backoff = Backoff.forPolling();
    while (true) {
      List<Generation> generations = generations();
      for (Generation generation : generations) {
        Generation.Problem problem =
            generation.problemWithin(Duration.ofNanos(System.nanoTime() - start));
        Optional<String> failure =
            problem != null && !problem.mayPass()
                ? Optional.of(problem.message())
                : maintainer.lastingFailure(generation);
        if (failure.isPresent() && (generation.serving() || generation.takesOver())) {
          throw new PgbellException(generation + ": " + failure.get());
        }
      }
      if (holdup(generations, true).isEmpty()) {
        return parked();
      }
      maintainer.awaitJob(
          generations.stream().anyMatch(Generation::takesOver)
              ? Maintainer.DURING_A_LOAD
              : backoff.next());
    }
  }

  private List<Generation> generations() {
    return database.ask(Generations::all);
  }

  private Optional<String> holdup(List<Generation> generations, boolean withLoads) {
    for (String index : indexes) {
      if (generations.stream().noneMatch(generation -> generation.index().equals(index))) {
        return Optional.of(index + " has not been loaded. Start `pgbell run`.");
      }
    }
    List<Generation> awaited = new ArrayList<>();
    for (Generation generation : generations) {
      boolean served =
          generations.stream()
              .anyMatch(other -> other.serving() && other.index().equals(generation.index()));
      if (generation.takesOver() ? withLoads || !served : !served && !withLoads) {
        return Optional.of(reason(generation, "is not serving yet"));
      }
      if (generation.serving()
          || (generation.trouble() == null
              && (withLoads || generation.state() == Generation.State.READY))) {
        awaited.add(generation);
      }
    }
    for (Generation generation : awaited) {
      if (database.ask(session -> backlog.remains(session, generation, AWAITED))) {
        return Optional.of(reason(generation, "has a backlog"));
      }
    }
    return refresh(awaited);
  }

  private Optional<String> refresh(List<Generation> generations) {
    Map<Long, String> lapses = database.ask(Definitions::lapses);
    for (Generation generation : generations) {
      if (generation.serving() && lapses.containsKey(generation.definition())) {
        throw new PgbellException(generation.index() + ": " + lapses.get(generation.definition()));
      }
      Outlet outlet = database.ask(session -> outlets.open(session, generation));
      if (Upkeep.isSound(generation, outlet.inventory())
          && generation.state() == Generation.State.READY) {
        outlet.sink().refresh(outlet.destination());
      } else if (generation.serving()) {
        return Optional.of(reason(generation, "was deleted or replaced"));
      }
    }
    return Optional.empty();
  }

  private static String reason(Generation generation, String state) {
    return generation
        + " "
        + state
        + ". "
        + requireNonNullElse(generation.trouble(), "Is a gateway running? See `pgbell status`.");
  }

  private long parked() {
    return database.ask(session ->
        Generations.all(session).stream()
            .filter(Generation::serving)
            .mapToLong(generation -> Parked.count(session, generation))
            .sum());
  }
}
