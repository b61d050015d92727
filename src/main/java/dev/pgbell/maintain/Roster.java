package dev.pgbell.maintain;

import dev.pgbell.config.InvalidInputException;
import dev.pgbell.config.SinkConfig;
import dev.pgbell.document.Outlet;
import dev.pgbell.document.Outlets;
import dev.pgbell.plan.Plan;
import dev.pgbell.postgres.Database;
import dev.pgbell.postgres.Session;
import dev.pgbell.spi.Destination;
import dev.pgbell.spi.Inventory;
import dev.pgbell.spi.PgbellException;
import dev.pgbell.store.Definitions;
import dev.pgbell.store.Generation;
import dev.pgbell.store.Generations;
import dev.pgbell.store.Lock;
import dev.pgbell.store.Triggers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Adds generations, removes them and swaps them. Each change holds the index's lock for one short
 * transaction, and leaves a state from which {@link Upkeep} can go on after a crash.
 */
public final class Roster {
  private static final Logger LOG = LoggerFactory.getLogger(Roster.class);

  private final Database database;
  private final Outlets outlets;

  public Roster(Database database, Outlets outlets) {
    this.database = database;
    this.outlets = outlets;
  }

  /**
   * Sees to it that the index is served or on its way.
   *
   * @param replace whether to replace a serving generation of another definition
   */
  public void ensure(Plan plan, boolean replace) {
    change(
        plan.index(),
        (session, generations) -> {
          boolean served = generations.stream().anyMatch(Generation::serving);
          Optional<Generation> own =
              newest(generations, generation -> generation.definition() == plan.id());
          if (own.isPresent()) {
            if (!served && generations.stream().noneMatch(Generation::takesOver)) {
              Generations.handOver(session, own.get());
            }
          } else if (served
              ? replace
              : generations.isEmpty() || Definitions.exists(session, plan.id())) {
            add(session, plan, generations, true);
          } else if (served) {
            LOG.warn(
                "{}: the file or its tables differ from what is being served. `pgbell rebuild {}` applies the change.",
                plan.index(),
                plan.index());
          }
          return true;
        });
  }

  /** The generation that a rebuild works on: an unfinished one of this plan, or a new one. */
  Generation beginRebuild(Plan plan, @Nullable Integer rate) {
    return change(
        plan.index(),
        (session, generations) -> {
          Generation generation =
              newest(generations, old -> old.definition() == plan.id() && !old.hasServed())
                  .orElseGet(() -> add(session, plan, generations, false));
          Generations.resume(session, generation, rate);
          return generation;
        });
  }

  void serve(Outlet outlet, boolean replaceStranger) {
    change(
        outlet.generation().index(),
        (session, generations) -> {
          Generation generation = Generations.reload(session, outlet.generation());
          if (!replaceStranger) {
            refuseStranger(outlet, outlet.inventory());
          }
          outlet.sink().serve(outlet.destination());
          Generations.markServing(session, generation);
          return true;
        });
    LOG.info("{}: serving {}", outlet.generation().index(), outlet.name());
  }

  static void refuseStranger(Outlet outlet, Inventory inventory) {
    if (inventory.stranger() != null) {
      throw new PgbellException(Outlet.nameIsTaken(outlet.plan(), inventory.stranger()));
    }
  }

  /**
   * Drops generations, and returns their names in the sink.
   *
   * @param forget whether to stop keeping the serving one current too. Its documents stay.
   */
  public List<String> prune(String index, boolean forget) throws InterruptedException {
    List<String> dropped =
        change(
            index,
            (session, generations) -> {
              List<String> names = new ArrayList<>();
              for (Generation generation : generations) {
                Outlet outlet = outlets.open(session, generation);
                Inventory inventory = outlet.inventory();
                boolean inUse =
                    generation.serving()
                        || generation.takesOver()
                        || inventory.serving().contains(generation.number());
                if (forget || !inUse) {
                  Generations.remove(session, generation);
                }
                for (int number : inventory.owned().keySet()) {
                  // A restored database does not know the generations that were made after its
                  // backup.
                  boolean unknown =
                      generations.stream().noneMatch(known -> known.number() == number);
                  if (!inventory.serving().contains(number)
                      && (unknown || (number == generation.number() && (forget || !inUse)))) {
                    Destination destination =
                        new Destination(index, number, generation.owner(), null);
                    outlet.sink().drop(destination);
                    names.add(outlet.sink().nameOf(destination));
                  }
                }
              }
              if (forget) {
                Definitions.abandon(session, index);
              }
              return names;
            });
    Triggers.attach(database);
    return dropped;
  }

  <T> T change(String index, BiFunction<Session, List<Generation>, T> change) {
    return database.transaction(session -> {
      Lock.untilCommit(session, "change " + index);
      return change.apply(session, Generations.of(session, index));
    });
  }

  static Optional<Generation> newest(
      List<Generation> generations, Predicate<Generation> condition) {
    return generations.stream().filter(condition).max(Comparator.comparingInt(Generation::number));
  }

  /** Discards unfinished generations, which nobody is waiting for any more. */
  private Generation add(Session session, Plan plan, List<Generation> others, boolean takesOver) {
    others.forEach(other -> requireSameSink(outlets.open(session, other).plan(), plan));
    Definitions.requireCaptured(session, plan.index(), plan.id());
    int highest =
        outlets.sinkOf(plan).inventory(plan.index(), Generations.owner(session)).highestNumber();
    Generation added = Generations.add(session, plan.index(), plan.id(), highest, takesOver);
    for (Generation other : others) {
      if (other.state() != Generation.State.READY) {
        Outlet unfinished = outlets.open(session, other);
        if (unfinished.inventory().owned().containsKey(other.number())) {
          unfinished.sink().drop(unfinished.destination());
        }
        Generations.remove(session, other);
        LOG.info("{}: dropped the unfinished {}", plan.index(), unfinished.name());
      }
    }
    return added;
  }

  /** No one step could swap a name in two sinks. */
  private static void requireSameSink(Plan old, Plan plan) {
    String place = SinkConfig.placeOf(old.sink());
    if (!place.equals(SinkConfig.placeOf(plan.sink()))) {
      throw new InvalidInputException(
          plan.index()
              + " is kept in "
              + place
              + ", and cannot move. Give the index a new name, then run `pgbell prune "
              + plan.index()
              + " --forget`.");
    }
  }
}
