package dev.pgbell.deliver;

import dev.pgbell.document.Ids;
import dev.pgbell.document.Outlet;
import dev.pgbell.plan.KeyRange;
import dev.pgbell.plan.Plan;
import dev.pgbell.plan.Source;
import dev.pgbell.plan.render.KeySql;
import dev.pgbell.postgres.DatabaseException;
import dev.pgbell.postgres.Session;
import dev.pgbell.spi.Address;
import dev.pgbell.store.Lane;
import dev.pgbell.store.Reference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Resolves claimed references to the documents of one generation, and delivers those. */
final class Batch {
  /**
   * Rows may lead to this many documents each, plus the allowance, before they count as bulk work.
   */
  private static final int DOCUMENTS_PER_ROW = 2;

  private static final int FAN_OUT_ALLOWANCE = 500;

  private final Session session;
  private final Outlet outlet;
  private final Plan plan;
  private final Shipment shipment;
  private final FollowUps followUps;
  private final Map<Integer, Set<List<String>>> childRows = new TreeMap<>();
  private final List<String> named = new ArrayList<>();

  Batch(Session session, Outlet outlet, Shipment shipment, FollowUps followUps) {
    this.session = session;
    this.outlet = outlet;
    this.plan = outlet.plan();
    this.shipment = shipment;
    this.followUps = followUps;
  }

  void deliver(List<Reference> references) {
    references.forEach(this::take);
    childRows.forEach((source, rows) -> resolve(source, List.copyOf(rows)));
    named.forEach(id -> shipment.want(id).named = true);
    if (plan.routing() != null && !named.isEmpty()) {
      locateNamed();
    }
    shipment.complete(session);
  }

  private void take(Reference reference) {
    switch (reference.kind()) {
      case ROWS -> takeRows(reference);
      case FAN_OUT ->
          followUps.addKeys(outlet.keys().resolve(source(reference), rowsOf(reference)));
      case KEYS -> reference.tuples(plan.key().size()).forEach(this::want);
      case IDS -> named.addAll(reference.values(0, reference.keys().size()));
      case ADDRESSES ->
          reference
              .addresses()
              .forEach(address -> wantAt(address, reference.version()).named = true);
      case SPLIT -> Splitter.split(session, outlet, reference.range(), followUps);
      case RANGE -> load(reference.range());
      case RECONCILE -> followUps.add(Lane.RECONCILE, List.of(reference));
    }
  }

  private void takeRows(Reference reference) {
    if (!source(reference).hops().isEmpty()) {
      childRows
          .computeIfAbsent(reference.source(), source -> new LinkedHashSet<>())
          .addAll(rowsOf(reference));
      return;
    }
    int width = plan.key().size();
    List<String> key = reference.values(0, width);
    if (key.size() == width) {
      String routing = plan.routing() == null ? null : reference.keys().get(width);
      wantAt(Ids.address(plan.idFormat().format(key), routing), reference.version());
    }
  }

  private void resolve(int source, List<List<String>> rows) {
    int most = DOCUMENTS_PER_ROW * rows.size() + FAN_OUT_ALLOWANCE;
    KeySql sql = outlet.keys();
    List<List<String>> keys;
    try {
      keys =
          session.peek(
              sql.preamble() + sql.resolve(plan.sources().get(source), rows) + " LIMIT " + most,
              row -> row.texts("key"));
    } catch (DatabaseException e) {
      if (!e.isCausedByData()) {
        throw e;
      }
      // The values were staged before their column changed its type, or a view on the way throws.
      followUps.add(Lane.RECONCILE, List.of(Reference.reconcile()));
      return;
    }
    if (keys.size() < most) {
      keys.forEach(this::want);
    } else {
      followUps.add(Lane.BULK, List.of(Reference.of(Reference.Kind.FAN_OUT, source, rows)));
    }
  }

  private void load(KeyRange range) {
    if (!outlet.reader().read(session, range, shipment::load)) {
      followUps.addRange(Reference.Kind.SPLIT, range, Duration.ZERO);
    }
  }

  /** An id alone does not say under which routing values the sink holds it. */
  private void locateNamed() {

    outlet
        .sink()
        .locate(outlet.destination(), named.stream().filter(Ids::isUsable).toList())
        .forEach(address -> wantAt(address, null));
  }

  private void want(List<String> key) {
    shipment.want(plan.idFormat().format(key));
  }

  private Wanted wantAt(Address address, @Nullable Long deleteVersion) {
    Wanted wanted = shipment.want(address.id());
    wanted.addresses.add(address);
    wanted.carry(deleteVersion);
    return wanted;
  }

  private Source source(Reference reference) {
    return plan.sources().get(reference.source());
  }

  private List<List<String>> rowsOf(Reference reference) {
    return reference.tuples(source(reference).staged().size());
  }
}
