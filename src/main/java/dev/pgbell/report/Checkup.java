package dev.pgbell.report;

import dev.pgbell.config.IndexConfig;
import dev.pgbell.config.InvalidInputException;
import dev.pgbell.document.Outlet;
import dev.pgbell.document.Outlets;
import dev.pgbell.plan.Plan;
import dev.pgbell.plan.compile.JoinIndexes;
import dev.pgbell.plan.compile.Planner;
import dev.pgbell.plan.render.KeySql;
import dev.pgbell.plan.render.Layouts;
import dev.pgbell.plan.render.ReadSql;
import dev.pgbell.postgres.Database;
import dev.pgbell.postgres.DatabaseException;
import dev.pgbell.spi.Destination;
import dev.pgbell.spi.Inventory;
import dev.pgbell.spi.PgbellException;
import dev.pgbell.spi.Sink;
import dev.pgbell.store.Definitions;
import dev.pgbell.store.Generation;
import dev.pgbell.store.Generations;
import dev.pgbell.store.Installation;
import dev.pgbell.store.Ownership;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks for everything that would keep the file's indexes from being right or quick. */
public final class Checkup {
  /**
   * What was found, each with its fix.
   *
   * @param fileIsValid whether every index of the file fits the database
   */
  public record Result(List<String> problems, boolean fileIsValid) {}

  private final Database database;
  private final Outlets outlets;
  private final Set<String> problems = new LinkedHashSet<>();
  private boolean fileIsValid = true;

  private Checkup(Database database, Outlets outlets) {
    this.database = database;
    this.outlets = outlets;
  }

  public static Result run(Database database, Outlets outlets, List<IndexConfig> file) {
    Checkup checkup = new Checkup(database, outlets);
    boolean installed = checkup.passes(() -> database.change(Installation::require));
    if (installed) {
      checkup.passes(checkup::checkGrants);
      checkup.passes(checkup::checkGenerations);
    }
    file.forEach(index -> checkup.passes(() -> checkup.checkIndex(index, installed)));
    return new Result(List.copyOf(checkup.problems), checkup.fileIsValid);
  }

  private void checkGrants() {
    boolean granted =
        database.ask(session ->
            session.ask(
                """
                SELECT bool_and(has_table_privilege(relation, privilege)) AND has_function_privilege('pgbell.inspect(bigint)', 'EXECUTE') AS yes
                FROM unnest('{pgbell.staging, pgbell.generation, pgbell.parked}'::text[]) relation,
                     unnest('{SELECT, INSERT, UPDATE, DELETE}'::text[]) privilege
                """));
    if (!granted) {
      problems.add(
          "This role lacks rights that a gateway needs. As the owner, run `pgbell migrate --grant ROLE`.");
    }
  }

  private void checkGenerations() {
    Map<Long, String> lapses = database.ask(Definitions::lapses);
    boolean elsewhere = database.ask(Ownership::isElsewhere);
    for (Generation generation : database.ask(Generations::all)) {
      Outlet outlet = database.ask(session -> outlets.open(session, generation));
      Stream.of(
              lapses.get(generation.definition()),
              unreadable(outlet.plan(), outlet::explain),
              generation.trouble())
          .filter(Objects::nonNull)
          .findFirst()
          .ifPresent(problem -> problems.add(generation + ": " + problem));
      if (elsewhere
          && outlet.plan().sink() == null
          && outlet.inventory().owned().containsKey(generation.number())) {
        problems.add(outlet.mayBeACopy());
      }
      if (generation.hasParked()) {
        problems.add(generation + " has parked documents. `pgbell parked list` gives the reasons.");
      }
    }
  }

  private void checkIndex(IndexConfig index, boolean installed) {
    Plan plan = database.transaction(session -> Planner.plan(session, index));
    outlets.require(plan, index);
    String subject = plan.index() + ": ";
    database
        .transaction(session -> JoinIndexes.missing(session, plan))
        .forEach(problem -> problems.add(subject + problem));
    List<Generation> generations =
        installed ? database.ask(session -> Generations.of(session, plan.index())) : List.of();
    if (generations.stream().noneMatch(generation -> generation.definition() == plan.id())) {
      Optional.ofNullable(
              unreadable(
                  plan.withoutVersionColumn(),
                  e -> e.getMessage() + " " + Outlet.fixFor(e, plan.index())))
          .ifPresent(problem -> problems.add(subject + problem));
      if (installed && generations.isEmpty()) {
        passes(() ->
            database.change(
                session -> Definitions.requireCaptured(session, plan.index(), plan.id())));
      }
    }
    if (generations.stream()
        .anyMatch(generation -> generation.serving() && generation.definition() != plan.id())) {
      problems.add(
          subject
              + "The file or its tables differ from what is being served. Run `pgbell rebuild "
              + plan.index()
              + "`.");
    }
    String owner = installed ? database.ask(Generations::owner) : "";
    Sink sink = outlets.sinkOf(plan);
    Inventory inventory = sink.inventory(plan.index(), owner);
    sink.check(
            new Destination(plan.index(), inventory.highestNumber() + 1, owner, plan.pipeline()),
            Layouts.of(plan))
        .forEach(problem -> problems.add(subject + problem));
    if (inventory.stranger() != null
        && generations.stream().allMatch(generation -> generation.obstacle() == null)) {
      problems.add(subject + Outlet.nameIsTaken(plan, inventory.stranger()));
    }
  }

  /** Starts the query without reading a row, which tests its names, its grants and row security. */
  private @Nullable String unreadable(Plan plan, Function<DatabaseException, String> explain) {
    try {
      database.change(session ->
          session.peek(
              new KeySql(plan).preamble() + new ReadSql(plan).plain("true") + " LIMIT 0",
              row -> true));
      return null;
    } catch (DatabaseException e) {
      return explain.apply(e);
    }
  }

  private boolean passes(Runnable check) {
    try {
      check.run();
      return true;
    } catch (InvalidInputException e) {
      fileIsValid = false;
      problems.addAll(e.problems());
    } catch (PgbellException e) {
      problems.add(PgbellException.describe(e));
    }
    return false;
  }
}
