package dev.pgbell.store;

import dev.pgbell.postgres.Session;
import dev.pgbell.support.Json;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * A document that could not be delivered. The sink may still hold an older copy.
 *
 * @param version that of the attempt, so that an older one which succeeds late does not unpark it
 */
public record Parked(String id, long version, String reason) {
  private static final String HASH = "sha256(convert_to(given.id, 'UTF8'))";

  /** Returns the ids that were not parked before. */
  public static List<String> add(
      Session session, Generation generation, Collection<Parked> documents) {
    return session.query(
        """
        WITH saved AS (
          INSERT INTO pgbell.parked AS p (generation, id_hash, id, version, reason)
          SELECT ?, %s, id, version, reason
          FROM json_to_recordset(?::json) AS given (id text, version bigint, reason text) ORDER BY id
          ON CONFLICT (generation, id_hash) DO UPDATE SET version = greatest(p.version, excluded.version), reason = excluded.reason
          RETURNING id, xmax = 0 AS is_new)
        SELECT id FROM saved WHERE is_new\
        """
            .formatted(HASH),
        row -> row.text("id"),
        generation.id(),
        Json.write(documents));
  }

  /** Takes the version that each id was delivered at, and returns the ids that had been parked. */
  public static List<String> remove(
      Session session, Generation generation, Map<String, Long> delivered) {
    return session.query(
        """
        DELETE FROM pgbell.parked p USING json_each_text(?::json) AS given (id, version)
        WHERE generation = ? AND id_hash = %s AND p.version <= given.version::bigint RETURNING p.id\
        """
            .formatted(HASH),
        row -> row.text("id"),
        Json.write(delivered),
        generation.id());
  }

  public static List<Parked> list(Session session, Generation generation, int limit) {
    return session.query(
        "SELECT id, version, reason FROM pgbell.parked WHERE generation = ? ORDER BY parked_at, id LIMIT ?",
        row -> new Parked(row.text("id"), row.number("version"), row.text("reason")),
        generation.id(),
        limit);
  }

  public static long count(Session session, Generation generation) {
    return session.one(
        "SELECT count(*) FROM pgbell.parked WHERE generation = ?",
        row -> row.number("count"),
        generation.id());
  }

  /** Stages every parked document of a generation. */
  public static void retry(Session session, Generation generation) {
    // After a restore on another server, no new attempt might reach the version of the old one.
    session.update(
        """
        UPDATE pgbell.parked SET version = 0 WHERE (generation, id_hash) IN (
          SELECT generation, id_hash FROM pgbell.parked WHERE generation = ? AND version > 0 FOR UPDATE SKIP LOCKED)
        """,
        generation.id());
    session.update(
        """
        WITH added AS (
          INSERT INTO pgbell.staging (definition, generation, lane, kind, keys)
          SELECT ?, generation, 1, 'ids', array_agg(id)
          FROM (SELECT generation, id, row_number() OVER () AS place FROM pgbell.parked WHERE generation = ?) AS numbered
          GROUP BY generation, place / 1000)
        SELECT pgbell.ring(?)
        """,
        generation.definition(),
        generation.id(),
        generation.definition());
  }
}
