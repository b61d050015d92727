package dev.pgbell.deliver;

import static java.util.Objects.requireNonNull;

import dev.pgbell.document.Outlet;
import dev.pgbell.postgres.Session;
import dev.pgbell.spi.Address;
import dev.pgbell.store.Generation;
import dev.pgbell.store.Generations;
import dev.pgbell.store.Lane;
import dev.pgbell.store.Parked;
import dev.pgbell.store.Reference;
import dev.pgbell.store.Staging;
import dev.pgbell.support.Lists;
import dev.pgbell.support.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What came of a batch for one generation. It is recorded in the transaction of the claim. */
final class Receipt {
  private static final Logger LOG = LoggerFactory.getLogger(Receipt.class);
  private static final int LONGEST_REASON = 1000;

  /** Long enough for a batch that ran beside this one to have committed. */
  private static final Duration LOOK_AT_PARKED_AFTER = Duration.ofSeconds(3);

  /** Every address that a request was sent for, answered or not. */
  final List<Address> sent = new ArrayList<>();

  /** Named documents with no row, and no version yet to delete them at. */
  final List<Address> rowless = new ArrayList<>();

  long loaded;
  int conflicts;

  private final Outlet outlet;
  private final Generation generation;
  private final Map<String, Parked> parked = new LinkedHashMap<>();
  private final Map<String, Long> settled = new HashMap<>();

  Receipt(Outlet outlet) {
    this.outlet = outlet;
    this.generation = outlet.generation();
  }

  void park(String id, long version, String reason) {
    settled.remove(id);
    parked.put(id, new Parked(id, version, Words.shorten(Words.oneLine(reason), LONGEST_REASON)));
  }

  void settle(String id, long version) {
    parked.remove(id);
    if (generation.hasParked()) {
      settled.put(id, version);
    }
  }

  void record(Session session, FollowUps followUps) {
    if (!rowless.isEmpty()) {
      // The version is staged before it is used, so that a crash cannot forget that it was.
      long version = Staging.deleteVersion(session);
      followUps.add(
          Lane.BULK,
          Lists.map(Reference.toAddresses(rowless), reference -> reference.carrying(version)));
    }
    if (!settled.isEmpty()) {
      List<String> unparked = Parked.remove(session, generation, settled);
      if (outlet.plan().routing() != null) {
        // It may have moved while it was parked.
        followUps.add(Lane.BULK, Reference.toIds(unparked));
      }
    }
    if (!parked.isEmpty()) {
      recordParked(session, followUps);
    }
    if (loaded > 0) {
      Generations.addLoaded(session, generation, loaded);
    }
  }

  /** A batch beside this one may have delivered a mended row without seeing it parked. */
  private void recordParked(Session session, FollowUps followUps) {
    List<String> fresh = Parked.add(session, generation, parked.values());
    followUps.add(Lane.LATER, Reference.toIds(fresh), LOOK_AT_PARKED_AFTER);
    if (!fresh.isEmpty()) {
      Parked first = requireNonNull(parked.get(fresh.getFirst()));
      LOG.warn(
          "{}: parked {}, such as {}: {}",
          generation,
          Words.count(fresh.size(), "document"),
          Words.shorten(Words.oneLine(first.id()), 80),
          first.reason());
    }
  }
}
