package dev.pgbell.maintain;

import dev.pgbell.config.Place;
import dev.pgbell.config.Text;
import dev.pgbell.document.Outlet;
import dev.pgbell.document.Outlets;
import dev.pgbell.plan.catalog.Reads;
import dev.pgbell.postgres.Database;
import dev.pgbell.postgres.DatabaseException;
import dev.pgbell.spi.PgbellException;
import dev.pgbell.store.Backlog;
import dev.pgbell.store.Generation;
import dev.pgbell.store.Generations;
import dev.pgbell.store.Lane;
import dev.pgbell.store.Parked;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Indexes chosen documents again. Somebody must be delivering meanwhile. */
public record Resyncs(Database database, Outlets outlets) {
  private static final Logger LOG = LoggerFactory.getLogger(Resyncs.class);
  private static final int IDS_AT_ONCE = 10_000;

  /** How many documents were asked for, and how many of those have no row, with one example. */
  public record Result(long documents, long withoutRow, @Nullable String exampleWithoutRow) {}

  /** Stages all the ids or none. */
  public Result ids(String index, Iterator<String> ids) throws InterruptedException {
    List<Outlet> generations = open(index);

    Result result =
        database.transaction(session -> {
          long count = 0;
          long withoutRow = 0;
          String example = null;
          while (ids.hasNext()) {
            Set<String> chunk = new LinkedHashSet<>();
            while (ids.hasNext() && chunk.size() < IDS_AT_ONCE) {
              chunk.add(ids.next());
            }
            GivenIds given = GivenIds.read(session, generations.getFirst(), chunk);
            withoutRow += given.withoutRow().size();
            example = given.withoutRow().stream().findFirst().orElse(example);
            count +=
                session.one(
                    "SELECT pgbell.resync(?, ?::text[]) AS count",
                    row -> row.number("count"),
                    index,
                    given.ids());
          }
          return new Result(count, withoutRow, example);
        });
    await(generations);
    return result;
  }

  public Result where(String index, String condition) throws InterruptedException {
    List<Outlet> generations = open(index);
    long documents;
    try {
      documents = stage(generations.getFirst(), condition);
    } catch (DatabaseException e) {
      throw Reads.refusal(new Text(condition, Place.COMMAND_LINE), e);
    }
    for (Outlet other : generations.subList(1, generations.size())) {
      try {
        stage(other, condition);
      } catch (DatabaseException e) {
        LOG.warn("{} was left out: {}", other.generation(), e.getMessage());
      }
    }
    await(generations);
    return new Result(documents, 0, null);
  }

  /** Returns how many documents were tried again. */
  public long parked(List<Generation> generations) throws InterruptedException {
    long count = 0;
    for (Generation generation : generations) {
      if (generation.hasParked()) {
        count +=
            database.transaction(session -> {
              Parked.retry(session, generation);
              return Parked.count(session, generation);
            });
        Outlet outlet = database.ask(session -> outlets.open(session, generation));
        await(List.of(outlet));
      }
    }
    return count;
  }

  private long stage(Outlet outlet, String condition) {
    return database.transaction(session -> outlet.stageWhere(session, condition));
  }

  /** The serving generation first. */
  private List<Outlet> open(String index) {
    List<Outlet> opened =
        database.ask(session ->
            Generations.of(session, index).stream()
                .filter(generation -> generation.state() != Generation.State.NEW)
                .sorted(Comparator.comparing(Generation::serving).reversed())
                .map(generation -> outlets.open(session, generation))
                .toList());
    if (opened.isEmpty()) {
      throw new PgbellException(index + " has not been loaded yet. Start `pgbell run`.");
    }
    return opened;
  }

  private void await(List<Outlet> generations) throws InterruptedException {
    for (Outlet outlet : generations) {
      Generation generation = outlet.generation();
      if (generation.serving()
          || (generation.problem() == null
              && !database.ask(
                  session -> Backlog.whole().remains(session, generation, List.of(Lane.LOAD))))) {
        Deliveries.await(database, generation);
        outlet.sink().refresh(outlet.destination());
      }
    }
  }
}
