package dev.pgbell.maintain;

import dev.pgbell.document.Outlet;
import dev.pgbell.plan.KeyRange;
import dev.pgbell.plan.render.Layouts;
import dev.pgbell.postgres.Database;
import dev.pgbell.postgres.DatabaseException;
import dev.pgbell.postgres.Session;
import dev.pgbell.spi.PgbellException;
import dev.pgbell.store.Definitions;
import dev.pgbell.store.Generation;
import dev.pgbell.store.Parked;
import dev.pgbell.store.ReconcileRequests;
import dev.pgbell.support.Backoff;
import dev.pgbell.support.Words;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The slow steps that decide whether a generation is right. Callers hold the index's work lock. */
record Audit(Database database, Outlet outlet) {
  private static final Logger LOG = LoggerFactory.getLogger(Audit.class);

  /** Each count is its own short statement, so that no snapshot is held for long. */
  private static final int ROWS_PER_COUNT = 1_000_000;

  static String lockName(String index) {
    return "work " + index;
  }

  /** Answers the requests for a reconcile that have been staged so far. */
  void catchUp() throws InterruptedException {
    Generation generation = outlet.generation();
    List<String> requests =
        database.transaction(session -> {
          ReconcileRequests.share(session, generation.definition());
          return ReconcileRequests.of(session, generation);
        });
    if (!requests.isEmpty()) {
      Reconciler.run(database, outlet, Reconciler.Mode.CATCH_UP);
      database.change(session -> ReconcileRequests.remove(session, generation, requests));
      LOG.info("{}: reconciled with the database", generation);
    }
  }

  /** Throws unless it is being kept current, and has all that was committed so far. */
  void requireCurrent() throws InterruptedException {
    database.change(session -> {
      Definitions.inspect(session);
      Definitions.requireCaptured(
          session, outlet.generation().index(), outlet.generation().definition());
    });
    catchUp();
    Deliveries.await(database, outlet.generation());
    outlet.sink().refresh(outlet.destination());
  }

  void finishLoading() throws InterruptedException {
    Backoff backoff = Backoff.forPolling();
    while (!outlet.sink().finishLoading(outlet.destination(), Layouts.of(outlet.plan()))) {
      backoff.pause();
    }
  }

  /** Where nothing is being replaced, an index with the right count is better than none. */
  void checkCount() throws InterruptedException {
    Deliveries.await(database, outlet.generation());
    outlet.sink().refresh(outlet.destination());
    long parked = database.ask(session -> Parked.count(session, outlet.generation()));
    if (countRows() != outlet.sink().count(outlet.destination()) + parked) {
      Reconciler.run(database, outlet, Reconciler.Mode.CATCH_UP);
    }
  }

  /** Throws unless every document is right. With {@code repair}, a later call may find them so. */
  Findings prove(boolean repair) throws InterruptedException {
    Generation generation = outlet.generation();
    requireCurrent();
    refuseParked();
    // Documents that depend on the clock or a lookup drift by themselves, and can only be brought
    // up to date.
    boolean drifts = outlet.equipment().drifts();
    Findings findings =
        Reconciler.run(
            database, outlet, repair || drifts ? Reconciler.Mode.REPAIR : Reconciler.Mode.REPORT);
    refuseParked();
    if (findings.total() > 0 && !drifts) {
      throw new PgbellException(
          findings
              + "\nIt differs from the database, so it was not promoted. Mend it with `pgbell verify "
              + generation.index()
              + " --generation "
              + generation.number()
              + " --repair`, and try again.");
    }
    return findings;
  }

  private void refuseParked() {
    long parked = database.ask(session -> Parked.count(session, outlet.generation()));
    if (parked > 0) {
      throw new PgbellException(
          outlet.name()
              + " has "
              + Words.count(parked, "parked document")
              + ", so it was not promoted. `pgbell parked list` gives the reasons. Mend the rows or the file, and try again.");
    }
  }

  /** Returns -1 if a row makes the filter throw. */
  private long countRows() {
    long count = 0;
    try (Session session = database.begin()) {
      KeyRange rest = KeyRange.ALL;
      while (true) {
        KeyRange range = outlet.reader().firstRows(session, rest, ROWS_PER_COUNT);
        count +=
            session
                .peek(
                    outlet.keys().preamble()
                        + "SELECT count(*) FROM ("
                        + outlet.keys().documents(range)
                        + ") AS documents",
                    row -> row.number("count"))
                .getFirst();
        if (range.equals(rest)) {
          return count;
        }
        rest = rest.above(range.upTo());
      }
    } catch (DatabaseException e) {
      if (e.isCausedByData()) {
        return -1;
      }
      throw e;
    }
  }
}
