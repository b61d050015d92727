package dev.pgbell.maintain;

import dev.pgbell.document.Found;
import dev.pgbell.document.Outlet;
import dev.pgbell.document.Page;
import dev.pgbell.plan.KeyRange;
import dev.pgbell.postgres.Database;
import dev.pgbell.spi.Address;
import dev.pgbell.spi.PgbellException;
import dev.pgbell.spi.StoredDocument;
import dev.pgbell.store.Generation;
import dev.pgbell.store.Generations;
import dev.pgbell.store.Lane;
import dev.pgbell.store.Parked;
import dev.pgbell.store.Reference;
import dev.pgbell.store.Staging;
import dev.pgbell.support.Lists;
import dev.pgbell.support.Parallel;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Compares one generation with the database, a page at a time. It walks the table by key range for
 * what is missing or stale, and then the sink for what is left over.
 */
final class Reconciler {
  private static final int THREADS = 3;
  private static final int SUSPECTS_AT_ONCE = 2000;

  /** What to do about what looks wrong. */
  enum Mode {
    REPORT,
    REPAIR,
    /** Stages it with no second look, which is harmless, and reports nothing. */
    CATCH_UP
  }

  private final Database database;
  private final Outlet outlet;
  private final Mode mode;
  private final Findings findings;
  private final Sieve sieve;
  private final List<Address> suspects = new ArrayList<>();
  private @Nullable KeyRange unchecked;

  private Reconciler(Database database, Outlet outlet, Mode mode) {
    this.database = database;
    this.outlet = outlet;
    this.mode = mode;
    this.findings = new Findings(outlet);
    this.sieve = new Sieve(outlet);
  }

  /** Returns once any repairs are searchable. */
  static Findings run(Database database, Outlet outlet, Mode mode) throws InterruptedException {
    return new Reconciler(database, outlet, mode).run();
  }

  private Findings run() throws InterruptedException {
    Generation generation = outlet.generation();
    settle();
    if (sieve.applies()) {
      walkTable(sieve::addRows);
      sieve.subtractHeld(THREADS);
    }
    if (sieve.isClean()) {
      findings.addChecked(sieve.documents());
    } else {
      walkTable(this::checkRows);
      Parallel.run(
          "reconcile",
          THREADS,
          slice -> outlet.sink().scan(outlet.destination(), slice, THREADS, this::checkHeld));
      follow(1);
    }
    if (mode != Mode.REPORT) {
      // A parked document may have lost its row, as after a TRUNCATE.
      database.change(session -> Parked.retry(session, generation));
      settle();
    }
    if (mode != Mode.CATCH_UP) {
      database.change(session -> Generations.markVerified(session, generation, findings.total()));
    }
    return findings;
  }

  private void settle() throws InterruptedException {
    Deliveries.await(database, outlet.generation());
    outlet.sink().refresh(outlet.destination());
  }

  private void walkTable(Consumer<Page> pages) throws InterruptedException {
    synchronized (this) {
      unchecked = KeyRange.ALL;
    }
    Parallel.run(
        "reconcile",
        THREADS,
        thread -> {
          for (KeyRange range = nextRange(); range != null; range = nextRange()) {
            read(range, pages);
            follow(SUSPECTS_AT_ONCE);
          }
        });
  }

  private synchronized @Nullable KeyRange nextRange() {
    KeyRange rest = unchecked;
    if (rest == null) {
      return null;
    }
    KeyRange range = firstRows(rest);
    unchecked = range.equals(rest) ? null : rest.above(range.upTo());
    return range;
  }

  private KeyRange firstRows(KeyRange range) {
    return database.transaction(
        session -> outlet.reader().firstRows(session, range, outlet.reader().rowsPerPage()));
  }

  private void read(KeyRange whole, Consumer<Page> pages) {
    // A range is refused only if many rows have been added to it since it was cut.
    KeyRange rest = whole;
    while (!tryToRead(rest, pages)) {
      KeyRange first = firstRows(rest);
      read(first, pages);
      if (first.equals(rest)) {
        return;
      }
      rest = rest.above(first.upTo());
    }
  }

  private boolean tryToRead(KeyRange range, Consumer<Page> pages) {
    return database.transaction(session -> outlet.reader().read(session, range, pages));
  }

  private void checkRows(Page page) {
    findings.addChecked(page.rows().stream().filter(Found::belongs).count());
    List<Found> rows =
        page.rows().stream().filter(row -> row.belongs() && sieve.mayDiffer(row.id())).toList();
    Map<Address, StoredDocument> stored =
        outlet
            .sink()
            .fetch(
                outlet.destination(),
                rows.stream().filter(row -> row.fault() == null).map(Found::address).toList());
    for (Found row : rows) {
      StoredDocument document = stored.get(row.address());
      if (document == null || !Contents.differences(outlet, row, document).isEmpty()) {
        suspect(row.address());
      }
    }
  }

  private void checkHeld(List<Address> scanned) {
    List<Address> held = scanned.stream().filter(address -> sieve.mayDiffer(address.id())).toList();
    if (held.isEmpty()) {
      return;
    }
    Set<Address> unexplained = new HashSet<>(held);
    database.change(session ->
        outlet
            .reader()
            .probe(
                session,
                Lists.map(held, Address::id),
                page ->
                    page.rows().stream()
                        .filter(Found::belongs)
                        .forEach(row -> unexplained.remove(row.address()))));
    unexplained.forEach(this::suspect);
    try {
      follow(SUSPECTS_AT_ONCE);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new PgbellException("The comparison was stopped.", true);
    }
  }

  private void suspect(Address address) {
    synchronized (suspects) {
      suspects.add(address);
    }
  }

  /** Deals with the suspects, if there are at least so many. */
  private void follow(int least) throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    List<Address> wrong;
    synchronized (suspects) {
      if (suspects.size() < least) {
        return;
      }
      wrong = List.copyOf(suspects);
      suspects.clear();
    }
    if (mode != Mode.CATCH_UP) {
      List<Difference> confirmed = new SecondLook(database, outlet).confirm(wrong);
      confirmed.forEach(findings::add);
      wrong = Lists.map(confirmed, Difference::address);
    }
    if (mode != Mode.REPORT) {
      List<Reference> repairs = Reference.toAddresses(wrong);
      database.change(
          session -> Staging.add(session, outlet.generation().queue(Lane.BULK), repairs));
    }
  }
}
