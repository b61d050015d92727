package dev.pgbell.deliver;

import dev.pgbell.document.Found;
import dev.pgbell.document.Ids;
import dev.pgbell.document.Outlet;
import dev.pgbell.document.Page;
import dev.pgbell.document.VersionSource;
import dev.pgbell.postgres.Database;
import dev.pgbell.postgres.Session;
import dev.pgbell.spi.Address;
import dev.pgbell.spi.Outcome;
import dev.pgbell.spi.SinkException;
import dev.pgbell.spi.Write;
import dev.pgbell.store.Generations;
import dev.pgbell.support.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/**
 * Brings documents of one generation up to date, under the rules about versions. Whatever is in
 * doubt is read again; bytes are never sent twice.
 */
final class Shipment {
  private static final int MOST_ROUNDS = 50;

  /** Leaves room above any offset for the versions that are added to it. */
  private static final long HIGHEST_FLOOR = 1L << 62;

  /** Why a write is sent, which decides what follows from its outcome. */
  private enum Purpose {
    STATE,
    OLD_ADDRESS,
    /** A delete at a version that did not come from the snapshot which found the row gone. */
    DELETE_TO_CONFIRM
  }

  private record Parcel(Wanted wanted, Write write, Purpose purpose) {}

  private final Database database;
  private final Outlet outlet;
  private final Receipt receipt;
  private final VersionSource versions;
  private final Map<String, Wanted> wanted = new HashMap<>();
  private final Set<String> open = new LinkedHashSet<>();

  Shipment(Database database, Outlet outlet, Receipt receipt) {
    this.database = database;
    this.outlet = outlet;
    this.receipt = receipt;
    this.versions = VersionSource.of(outlet.plan());
  }

  Wanted want(String id) {
    open.add(id);
    return known(id);
  }

  /** Sends a page of a first load, where rows outside the filter have nothing to delete. */
  void load(Page page) {
    List<Found> documents = page.rows().stream().filter(Found::belongs).toList();
    receipt.loaded += documents.size();
    ship(page, documents, List.of());
  }

  /** Returns when the sink has confirmed or rejected every wanted document. */
  void complete(Session session) {
    for (int round = 0; !open.isEmpty(); round++) {
      if (round == MOST_ROUNDS) {
        throw new SinkException(
            SinkException.Kind.UNAVAILABLE,
            "Something else keeps writing higher versions to " + outlet.name() + ". Stop it.",
            null);
      }
      List<String> ids = List.copyOf(open);
      open.clear();
      outlet.reader().read(session, ids, page -> ship(page, page.rows(), page.absent()));
    }
  }

  private Wanted known(String id) {
    return wanted.computeIfAbsent(id, Wanted::new);
  }

  private void ship(Page page, List<Found> rows, List<String> absent) {
    if (raisedOffset(page, rows) || page.usableUntil().hasPassed()) {
      rows.forEach(row -> open.add(row.id()));
      open.addAll(absent);
      return;
    }
    List<Parcel> parcels = new ArrayList<>();
    rows.forEach(row -> pack(row, parcels));
    absent.forEach(id -> packDelete(page, known(id), parcels));
    if (!parcels.isEmpty()) {
      List<Write> writes = Lists.map(parcels, Parcel::write);
      writes.forEach(write -> receipt.sent.add(write.address()));
      List<Outcome> outcomes = outlet.sink().write(outlet.destination(), writes);
      for (int i = 0; i < parcels.size(); i++) {
        settle(parcels.get(i), outcomes.get(i));
      }
    }
  }

  /**
   * A row below its floor would be refused, or undone by a late delete: the database has gone back,
   * something else wrote to the index, or an insert took its stamp before the delete that it
   * follows.
   */
  private boolean raisedOffset(Page page, List<Found> rows) {
    long shortfall = 0;
    for (Found row : rows) {
      Wanted document = known(row.id());
      if (document.carried != null && document.floor == 0) {
        document.raiseFloor(document.carried + page.offset());
      }
      if (row.fault() == null && document.floor <= HIGHEST_FLOOR) {
        shortfall = Math.max(shortfall, document.floor - row.version());
      }
    }
    if (shortfall > 0) {
      long offset = page.offset() + shortfall + 2 + shortfall % 2;
      database.change(other -> Generations.raiseOffset(other, outlet.generation(), offset));
    }
    return shortfall > 0;
  }

  private void pack(Found row, List<Parcel> parcels) {
    Wanted document = known(row.id());
    document.deleted = false;
    if (row.fault() != null) {
      receipt.park(row.id(), row.version(), row.fault());
    } else if (document.floor > HIGHEST_FLOOR) {
      receipt.park(
          row.id(),
          row.version(),
          "Something else wrote it with a version that cannot be outdone. Run `pgbell rebuild`.");
    } else if (!Ids.isUsable(row.id())) {
      receipt.settle(row.id(), row.version());
    } else {
      // The old address may be on the same shard, where the delete must lose to the write.
      for (Address old : document.addresses) {
        if (!old.equals(row.address())) {
          parcels.add(
              new Parcel(document, Write.delete(old, row.version() - 1), Purpose.OLD_ADDRESS));
        }
      }
      parcels.add(
          new Parcel(document, new Write(row.address(), row.version(), row.json()), Purpose.STATE));
    }
  }

  private void packDelete(Page page, Wanted document, List<Parcel> parcels) {
    if (document.deleted) {
      return;
    }
    if (outlet.plan().routing() == null) {
      document.addresses.add(new Address(document.id, null));
    }
    OptionalLong own = versions.ofAbsence(page, document.carried);
    if (!Ids.isUsable(document.id) || (document.named && document.addresses.isEmpty())) {
      receipt.settle(document.id, Long.MAX_VALUE);
    } else if (own.isPresent()) {
      long version = Math.max(own.getAsLong(), document.floor);
      boolean fromSnapshot = document.carried == null && version == own.getAsLong();
      for (Address address : document.addresses) {
        parcels.add(
            new Parcel(
                document,
                Write.delete(address, version),
                fromSnapshot ? Purpose.STATE : Purpose.DELETE_TO_CONFIRM));
      }
      document.deleted = !fromSnapshot;
    } else if (document.named) {
      receipt.rowless.addAll(document.addresses);
    }
  }

  private void settle(Parcel parcel, Outcome outcome) {
    Wanted document = parcel.wanted();
    long version = parcel.write().version();
    switch (outcome) {
      case Outcome.Conflict(long stored) -> {
        boolean mustExceed = parcel.purpose() == Purpose.OLD_ADDRESS && stored <= HIGHEST_FLOOR;
        document.raiseFloor(stored + (mustExceed ? 1 : 0));
        document.deleted = false;
        open.add(document.id);
        receipt.conflicts++;
      }
      case Outcome.Rejected(String reason) -> receipt.park(document.id, version, reason);
      case Outcome.Applied() -> {
        if (parcel.purpose() != Purpose.OLD_ADDRESS) {
          receipt.settle(document.id, version);
        }
        if (parcel.purpose() == Purpose.DELETE_TO_CONFIRM) {
          document.raiseFloor(version);
          open.add(document.id);
        }
      }
    }
  }
}
