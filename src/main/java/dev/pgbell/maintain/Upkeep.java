package dev.pgbell.maintain;

import dev.pgbell.document.Outlet;
import dev.pgbell.document.Outlets;
import dev.pgbell.plan.KeyRange;
import dev.pgbell.plan.render.Layouts;
import dev.pgbell.postgres.Database;
import dev.pgbell.postgres.Session;
import dev.pgbell.spi.Inventory;
import dev.pgbell.store.Definitions;
import dev.pgbell.store.Generation;
import dev.pgbell.store.Generations;
import dev.pgbell.store.Lane;
import dev.pgbell.store.Reference;
import dev.pgbell.store.Staging;
import dev.pgbell.support.Json;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** The quick steps that make the sink agree with the table of generations. */
final class Upkeep {
  private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);

  private final Database database;
  private final Outlets outlets;
  private final Roster roster;

  Upkeep(Database database, Outlets outlets) {
    this.database = database;
    this.outlets = outlets;
    this.roster = new Roster(database, outlets);
  }

  /** Returns whether there was anything to do. Usually there is not, and then it takes no lock. */
  boolean tend(Outlet outlet) {
    Generation seen = outlet.generation();
    if (seen.state() == Generation.State.NEW) {
      // What the catalogue did before the load starts needs no reconcile.
      database.change(Definitions::inspect);
    } else if (isSound(seen, outlet.inventory())) {
      return false;
    }
    return roster.change(
        seen.index(),
        (session, generations) -> {
          generations.stream()
              .filter(now -> now.id() == seen.id())
              .forEach(now -> mend(session, outlets.open(session, now), generations));
          return true;
        });
  }

  static boolean isSound(Generation generation, Inventory inventory) {
    Set<Integer> itself = Set.of(generation.number());
    return Objects.equals(inventory.owned().get(generation.number()), generation.identity())
        && generation.serving() == inventory.serving().equals(itself);
  }

  private void mend(Session session, Outlet outlet, List<Generation> all) {
    Generation generation = outlet.generation();
    if (generation.state() == Generation.State.NEW) {
      startLoad(session, outlet);
      return;
    }
    Inventory inventory = outlet.inventory();
    String identity = inventory.owned().get(generation.number());
    if (identity == null) {
      replaceLost(session, outlet, inventory, all);
    } else if (!identity.equals(generation.identity())) {
      LOG.warn(
          "{}: {} was restored or restarted, and is being reconciled",
          generation.index(),
          outlet.name());
      Generations.setIdentity(session, generation, identity);
      Staging.add(session, generation.queue(Lane.RECONCILE), List.of(Reference.reconcile()));
    } else if (!isSound(generation, inventory)) {
      mendAlias(session, outlet, inventory, all);
    }
  }

  private void startLoad(Session session, Outlet outlet) {
    Generation generation = outlet.generation();
    Definitions.requireCaptured(session, generation.index(), generation.definition());
    String plan =
        session
            .peek(
                outlet.keys().preamble()
                    + "EXPLAIN (FORMAT JSON) "
                    + outlet.keys().documents(KeyRange.ALL),
                row -> row.text("QUERY PLAN"))
            .getFirst();
    Generations.setIdentity(
        session, generation, outlet.sink().create(outlet.destination(), Layouts.of(outlet.plan())));
    Generations.startLoading(
        session, generation, Json.parse(plan, JsonNode.class).at("/0/Plan/Plan Rows").asLong());
    Staging.add(
        session,
        generation.queue(Lane.LOAD),
        List.of(Reference.toRange(Reference.Kind.SPLIT, KeyRange.ALL, outlet.plan().key().size())));
    LOG.info("{}: loading {}", generation.index(), outlet.name());
  }

  private void replaceLost(
      Session session, Outlet outlet, Inventory inventory, List<Generation> all) {
    Generation lost = outlet.generation();
    boolean needed =
        lost.takesOver() || (lost.serving() && all.stream().noneMatch(Generation::takesOver));
    LOG.warn(
        "{}: {} is gone, or is not this database's{}",
        lost.index(),
        outlet.name(),
        needed ? ". Building a new one." : "");
    if (needed) {
      Generations.add(session, lost.index(), lost.definition(), inventory.highestNumber(), true);
    }
    Generations.remove(session, lost);
  }

  /** A swap reaches the sink first, so an alias that leads to a ready generation is believed. */
  private void mendAlias(
      Session session, Outlet outlet, Inventory inventory, List<Generation> all) {
    Optional<Generation> aliased =
        Roster.newest(
            all,
            other ->
                other.state() == Generation.State.READY
                    && inventory.serving().equals(Set.of(other.number())));
    if (aliased.isPresent()) {
      Generations.markServing(session, aliased.get());
    } else if (outlet.generation().serving()) {
      Roster.refuseStranger(outlet, inventory);
      LOG.warn(
          "{}: the alias did not lead to {}, and does again",
          outlet.generation().index(),
          outlet.name());
      outlet.sink().serve(outlet.destination());
    }
  }
}
