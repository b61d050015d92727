package dev.pgbell.document;

import dev.pgbell.plan.Plan;
import dev.pgbell.plan.render.KeySql;
import dev.pgbell.postgres.DatabaseException;
import dev.pgbell.postgres.Session;
import dev.pgbell.spi.Destination;
import dev.pgbell.spi.Inventory;
import dev.pgbell.spi.PgbellException;
import dev.pgbell.spi.Sink;
import dev.pgbell.store.Generation;
import dev.pgbell.store.Lane;
import dev.pgbell.store.Staging;

/** A generation, with the means to read its documents and the place that keeps them. */
public record Outlet(Generation generation, Plan plan, DocumentReader reader, Equipment equipment) {
  public Sink sink() {
    return equipment
        .sink()
        .orElseThrow(() -> new PgbellException(generation + ": " + equipment.lack().orElseThrow()));
  }

  public Destination destination() {
    return new Destination(
        generation.index(), generation.number(), generation.owner(), plan.pipeline());
  }

  public Inventory inventory() {
    return sink().inventory(generation.index(), generation.owner());
  }

  public KeySql keys() {
    return new KeySql(plan);
  }

  /** What users call it in the sink. */
  public String name() {
    return equipment.sink().map(sink -> sink.nameOf(destination())).orElseGet(generation::toString);
  }

  /** What to tell the user when work on this generation fails. */
  public String explain(RuntimeException failure) {
    return failure instanceof DatabaseException e && !e.mayPass()
        ? "Paused, and keeping its backlog: " + e.reason() + ". " + fixFor(e, generation.index())
        : PgbellException.describe(failure);
  }

  /** What mends a query of an index that PostgreSQL refuses. */
  public static String fixFor(DatabaseException refusal, String index) {
    if (refusal.hidesRows()) {
      return DatabaseException.HIDDEN_ROWS_FIX;
    }
    return refusal.hasState("42501")
        ? "Run `pgbell migrate --grant ROLE` as the tables' owner."
        : "Undo the schema change, or bring the file up to date and run `pgbell rebuild "
            + index
            + "`.";
  }

  /** Why nothing is written from a database at a new address. */
  public String mayBeACopy() {
    return name()
        + " was filled from another address, so this database may be a copy, and leaves it alone."
        + " Give a copy its own \"prefix\" or, if the database has moved, run `pgbell adopt`.";
  }

  public static String nameIsTaken(Plan plan, String stranger) {
    if (plan.sink() != null) {
      return "The name is taken by " + stranger + ". Move that away, or choose another name.";
    }
    return "The name is taken by "
        + stranger
        + ". Give this environment its own \"prefix\", or load the index and take the name over with `pgbell promote "
        + plan.index()
        + " --replace-index`.";
  }

  /** Stages the rows that meet an SQL condition, and returns how many there were. */
  public long stageWhere(Session session, String condition) {
    return Staging.addKeys(
        session, generation.queue(Lane.BULK), keys(), keys().matching(condition), null);
  }
}
