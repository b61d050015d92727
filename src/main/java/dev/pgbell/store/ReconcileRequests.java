package dev.pgbell.store;

import dev.pgbell.postgres.Session;
import java.util.List;

/** The references that ask for a whole generation to be compared with the database. */
public final class ReconcileRequests {
  private ReconcileRequests() {}

  /** Turns a definition's shared requests, however many, into one for each generation. */
  public static void share(Session session, long definition) {
    session.allowSlowStatements();
    session.update(
        """
        WITH taken AS (
          DELETE FROM pgbell.staging WHERE definition = ? AND generation = 0 AND lane = 4 RETURNING origin::text::bigint)
        INSERT INTO pgbell.staging (definition, generation, lane, kind, origin)
        SELECT definition, id, 4, 'reconcile', earliest::text::xid8
        FROM pgbell.generation, (SELECT min(origin) AS earliest FROM taken) AS first
        WHERE definition = ? AND state <> 'new' AND earliest IS NOT NULL
        """,
        definition,
        definition);
  }

  /** The requests that a comparison which starts now would answer. */
  public static List<String> of(Session session, Generation generation) {
    return session.query(
        "SELECT id FROM pgbell.staging WHERE definition = ? AND generation = ? AND lane = 4",
        row -> row.text("id"),
        generation.definition(),
        generation.id());
  }

  public static void remove(Session session, Generation generation, List<String> requests) {
    session.update(
        "DELETE FROM pgbell.staging WHERE definition = ? AND generation = ? AND lane = 4 AND id = ANY (?::uuid[])",
        generation.definition(),
        generation.id(),
        requests);
  }
}
