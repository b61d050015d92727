package dev.pgbell.maintain;

import dev.pgbell.document.Outlet;
import dev.pgbell.document.Outlets;
import dev.pgbell.postgres.Database;
import dev.pgbell.postgres.Session;
import dev.pgbell.spi.PgbellException;
import dev.pgbell.store.Generations;
import dev.pgbell.store.Ownership;
import dev.pgbell.support.Deadline;
import dev.pgbell.support.Lists;
import dev.pgbell.support.Words;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells a database that has been restarted, restored or promoted from a copy whose original lives
 * on. Both look alike from inside, so the newcomer leaves a claim on its indices, and waits. A
 * running gateway dismisses any claim that it finds. Silence is enough only at an address that the
 * database has had before, since the original's gateways may merely be down.
 */
public record Succession(Database database, Outlets outlets) {
  private static final Logger LOG = LoggerFactory.getLogger(Succession.class);

  /** Three of a gateway's inspections. */
  private static final Duration OBJECTIONS_WITHIN = Duration.ofSeconds(15);

  /** Comes before anything is written. Afterwards a copy owns none of the original's indices. */
  public void settle() {
    Optional<String> run = database.ask(Ownership::unprovenRun);
    if (run.isEmpty()) {
      database.change(Ownership::confirm);
      return;
    }
    List<Outlet> all = database.ask(this::openAll);
    List<Outlet> claimed =
        all.stream()
            .filter(outlet ->
                outlet.equipment().sink().isPresent() && outlet.sink().claim(outlet.destination()))
            .toList();
    boolean opposed = !claimed.isEmpty() && meetsObjection(claimed);
    boolean elsewhere = database.ask(Ownership::isElsewhere);
    if (opposed) {
      if (database.transaction(session -> Ownership.renounce(session, run.get()))) {
        LOG.warn(
            "This database is a copy, and the original is still filling {}, which is left alone."
                + " Give this environment its own \"prefix\".",
            claimed.getFirst().name());
      }
    } else if (elsewhere && !claimed.isEmpty()) {
      throw new PgbellException(claimed.getFirst().mayBeACopy());
    } else if (elsewhere && all.stream().allMatch(Succession::ownsNothing)) {
      // A copy under its own prefix, which must stay harmless if that is ever forgotten.
      startAfresh(run.get(), all);
    } else {
      database.change(Ownership::confirm);
    }
    // Only once the run is proven, or another process of this database would see an objection.
    claimed.forEach(outlet -> outlet.sink().dismissClaim(outlet.destination()));
  }

  /**
   * Moves the indices to a new mark, which shuts the old database out. False if nothing has moved.
   */
  public boolean adopt() {
    return database.transaction(session -> {
      if (!Ownership.isElsewhere(session)) {
        return false;
      }
      List<Outlet> all = openAll(session);
      // Every sink must answer before any is changed.
      all.forEach(Outlet::inventory);
      Ownership.adopt(session);
      String owner = Generations.owner(session);
      all.forEach(outlet -> outlet.sink().transfer(outlet.destination(), owner));
      return true;
    });
  }

  private void startAfresh(String run, List<Outlet> inherited) {
    database.change(session -> {
      if (Ownership.renounce(session, run)) {
        inherited.forEach(outlet -> Generations.remove(session, outlet.generation()));
      }
    });
  }

  private List<Outlet> openAll(Session session) {
    return Lists.map(Generations.all(session), generation -> outlets.open(session, generation));
  }

  private static boolean ownsNothing(Outlet outlet) {
    return outlet.equipment().sink().isPresent() && outlet.inventory().owned().isEmpty();
  }

  /** Confirming comes first, so that a claim from this same database is not taken for a copy's. */
  void defend(Outlet outlet) {
    if (outlet.sink().isClaimed(outlet.destination())) {
      database.change(Ownership::confirm);
      outlet.sink().dismissClaim(outlet.destination());
    }
  }

  /** A claim that went with its index was not dismissed. */
  private static boolean isDismissed(Outlet outlet) {
    return !outlet.sink().isClaimed(outlet.destination())
        && outlet.inventory().owned().containsKey(outlet.generation().number());
  }

  private static boolean meetsObjection(List<Outlet> claimed) {
    LOG.info(
        "PostgreSQL has been restarted or copied. Waiting up to {} in case another server is filling its indices.",
        Words.duration(OBJECTIONS_WITHIN));
    Deadline deadline = Deadline.after(OBJECTIONS_WITHIN);
    try {
      while (claimed.stream().noneMatch(Succession::isDismissed)) {
        if (deadline.hasPassed()) {
          return false;
        }
        TimeUnit.MILLISECONDS.sleep(250);
      }
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new PgbellException("Stopped before anything was written.", true);
    }
  }
}
