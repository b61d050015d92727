package dev.pgbell.deliver;

import static java.util.Objects.requireNonNull;

import dev.pgbell.document.Outlet;
import dev.pgbell.plan.KeyRange;
import dev.pgbell.postgres.Session;
import dev.pgbell.store.Lane;
import dev.pgbell.store.Reference;
import dev.pgbell.store.Staging;
import dev.pgbell.support.Lists;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stages the references that a batch leaves to later ones. They keep its earliest origin, so that
 * whoever waits for the batch waits for them too.
 */
record FollowUps(Session session, Outlet outlet, @Nullable Long origin) {
  static FollowUps of(Session session, Outlet outlet, List<Reference> claimed) {
    return new FollowUps(
        session,
        outlet,
        claimed.stream()
            .mapToLong(reference -> requireNonNull(reference.origin()))
            .min()
            .orElseThrow());
  }

  void add(Lane lane, List<Reference> references) {
    add(lane, references, Duration.ZERO);
  }

  void add(Lane lane, List<Reference> references, Duration delay) {
    Staging.add(
        session,
        outlet.generation().queue(lane),
        Lists.map(references, reference -> reference.causedBy(origin)),
        delay);
  }

  void addKeys(String query) {
    Staging.addKeys(session, outlet.generation().queue(Lane.BULK), outlet.keys(), query, origin);
  }

  void addRange(Reference.Kind kind, KeyRange range, Duration delay) {
    add(Lane.LOAD, List.of(Reference.toRange(kind, range, outlet.plan().key().size())), delay);
  }
}
