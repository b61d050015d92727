package dev.pgbell.capture;

import dev.pgbell.document.Outlet;
import dev.pgbell.document.Outlets;
import dev.pgbell.postgres.Database;
import dev.pgbell.postgres.Session;
import dev.pgbell.store.Generation;
import dev.pgbell.store.Generations;
import dev.pgbell.store.Lane;
import dev.pgbell.store.Reference;
import dev.pgbell.store.Staging;
import java.util.Comparator;
import java.util.List;

/** An index as a feed sees it: the generations that it has at the moment. */
record FedIndex(String name, Database database, Outlets outlets) {
  /** Newest first. */
  List<Outlet> generations(Session session) {
    return Generations.of(session, name).stream()
        .sorted(Comparator.comparingInt(Generation::number).reversed())
        .map(generation -> outlets.open(session, generation))
        .toList();
  }

  /** Those whose load has begun. The others will read whatever has changed by now. */
  List<Outlet> started(Session session) {
    return generations(session).stream()
        .filter(outlet -> outlet.generation().state() != Generation.State.NEW)
        .toList();
  }

  /** For when changes may have been missed. */
  void reconcile(Session session) {
    started(session)
        .forEach(outlet ->
            Staging.add(
                session,
                outlet.generation().queue(Lane.RECONCILE),
                List.of(Reference.reconcile())));
  }
}
