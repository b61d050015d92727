package dev.pgbell.store;

import static java.util.stream.Collectors.toMap;

import dev.pgbell.plan.Plan;
import dev.pgbell.postgres.Session;
import dev.pgbell.spi.PgbellException;
import dev.pgbell.support.Json;
import java.util.Map;
import tools.jackson.core.JacksonException;

/** The stored plans, and whether their triggers are doing their job. */
public final class Definitions {
  private Definitions() {}

  public static Plan plan(Session session, long id) {
    String json =
        session
            .first("SELECT plan FROM pgbell.definition WHERE id = ?", row -> row.text("plan"), id)
            .orElseThrow(() ->
                new PgbellException("The definition " + id + " is gone. Run `pgbell migrate`."));
    try {
      return Json.parse(json, Plan.class);
    } catch (JacksonException e) {
      throw new PgbellException(
          "The definition " + id + " was written by a newer pgbell. Upgrade this one.", e);
    }
  }

  public static boolean exists(Session session, long id) {
    return session.ask("SELECT EXISTS (SELECT FROM pgbell.definition WHERE id = ?) AS yes", id);
  }

  /** Why changes are being missed, for each definition where they are. */
  public static Map<Long, String> lapses(Session session) {
    return session
        .query(
            "SELECT * FROM pgbell.lapse",
            row -> Map.entry(row.number("definition"), row.text("problem")))
        .stream()
        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** Throws unless every change to the plan's tables is being staged. */
  public static void requireCaptured(Session session, String index, long id) {
    String problem =
        exists(session, id)
            ? lapses(session).get(id)
            : "Its triggers are not installed. Run `pgbell migrate`.";
    if (problem != null) {
      throw new PgbellException(index + ": " + problem);
    }
  }

  /** Stages a reconcile wherever documents may have changed with no trigger firing. */
  public static void inspect(Session session) {
    session.execute("SELECT pgbell.inspect()");
  }

  public static void inspect(Session session, long id) {
    session.update("SELECT pgbell.inspect(?)", id);
  }

  /** Lets the index's triggers go, once no generation needs them. */
  public static void abandon(Session session, String index) {
    session.update("UPDATE pgbell.definition SET wanted = false WHERE index_name = ?", index);
  }
}
