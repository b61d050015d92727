package dev.pgbell.store;

import dev.pgbell.plan.render.KeySql;
import dev.pgbell.postgres.Row;
import dev.pgbell.postgres.Session;
import dev.pgbell.support.Json;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The staging table: references go in, and are claimed. */
public final class Staging {
  /** Changes this young are claimed newest first, so that they overtake a backlog. */
  private static final String RECENT = "interval '2s'";

  private static final String CLAIMED =
      "SELECT kind, source, keys, version, origin, (date_part('epoch', now() - not_before) * 1e9)::bigint AS waited";

  /** The time that {@link #micros} gave. */
  private static final String SINCE = "timestamptz 'epoch' + ? * interval '1us'";

  /**
   * A queue that holds references.
   *
   * @param oldest when its first reference was due, in microseconds since 1970
   * @param age of the oldest reference; negative if it is not due yet
   */
  public record Waiting(Queue queue, long oldest, Duration age, boolean hasRecent) {}

  private Staging() {}

  public static List<Waiting> survey(Session session) {
    return session.often(
        "SELECT *, extract(epoch FROM clock_timestamp() - oldest) AS age, "
            + micros("oldest")
            + " AS start FROM pgbell.survey("
            + RECENT
            + ")",
        row ->
            new Waiting(
                new Queue(
                    row.number("definition"),
                    row.integer("generation"),
                    Lane.of(row.integer("lane"))),
                row.number("start"),
                row.duration("age"),
                row.flag("has_recent")));
  }

  /** Takes recent references that are no older than {@code since}. */
  public static Supplier<List<Reference>> claimNewest(
      Session session, Queue queue, long since, int most) {
    return session.defer(
        CLAIMED
            + " FROM pgbell.claim(?, ?, ?, greatest("
            + SINCE
            + ", now() - "
            + RECENT
            + "), 'infinity', true, ?)",
        Staging::reference,
        queue.definition(),
        queue.generation(),
        queue.lane().code(),
        since,
        most);
  }

  /**
   * A change is always due, even if the server's clock has been set back since.
   *
   * @param reached is told when the last of them was due
   */
  public static Supplier<List<Reference>> claimOldest(
      Session session, Queue queue, long since, int most, LongConsumer reached) {
    LongAccumulator latest = new LongAccumulator(Math::max, since);
    Supplier<List<Reference>> claimed =
        session.defer(
            CLAIMED
                + ", "
                + micros("not_before")
                + " AS due FROM pgbell.claim(?, ?, ?, "
                + SINCE
                + ", CASE WHEN ? THEN 'infinity' ELSE now() END, false, ?)",
            row -> {
              latest.accumulate(row.number("due"));
              return reference(row);
            },
            queue.definition(),
            queue.generation(),
            queue.lane().code(),
            since,
            queue.lane() == Lane.CHANGES,
            most);
    return () -> {
      List<Reference> references = claimed.get();
      if (!references.isEmpty()) {
        reached.accept(latest.get());
      }
      return references;
    };
  }

  public static void add(Session session, Queue queue, List<Reference> references) {
    add(session, queue, references, Duration.ZERO);
  }

  public static void add(Session session, Queue queue, List<Reference> references, Duration delay) {
    if (references.isEmpty()) {
      return;
    }
    session.update(
        """
        WITH added AS (
          INSERT INTO pgbell.staging (definition, generation, lane, not_before, kind, source, keys, version, origin)
          SELECT ?, ?, ?, clock_timestamp() + ? * interval '1ms', lower(kind), source, keys, version,
                 coalesce(origin::xid8, pg_current_xact_id())
          FROM json_to_recordset(?::json) AS given (kind text, source int, keys text[], version bigint, origin text))
        SELECT pgbell.ring(?)
        """,
        queue.definition(),
        queue.generation(),
        queue.lane().code(),
        delay.toMillis(),
        Json.write(references),
        queue.definition());
  }

  /**
   * Stages the keys that a query finds, without bringing them here.
   *
   * @return how many there were
   */
  public static long addKeys(
      Session session, Queue queue, KeySql sql, String query, @Nullable Long origin) {
    session.allowSlowStatements();
    return session
        .generated(
            sql.preamble()
                + String.format(
                    Locale.ROOT,
                    """
                    WITH packed AS (
                      SELECT array_agg(key) AS keys FROM (SELECT key, row_number() OVER () AS place FROM (%s) AS found) AS numbered
                      GROUP BY place / 1000),
                    added AS (
                      INSERT INTO pgbell.staging (definition, generation, lane, kind, keys, origin)
                      SELECT %d, %d, %d, 'keys', ARRAY(SELECT unnest(keys)), coalesce(%s::text::xid8, pg_current_xact_id()) FROM packed)
                    SELECT sum(array_length(keys, 1)) AS count, pgbell.ring(%2$d) FROM packed
                    """,
                    query,
                    queue.definition(),
                    queue.generation(),
                    queue.lane().code(),
                    origin),
            row -> row.number("count"))
        .getFirst();
  }

  /** The version of a delete that happens now: odd, and above the stamps of earlier writes. */
  public static long deleteVersion(Session session) {
    return session.one(
        "SELECT " + VersionSql.CLOCK + " + 1 AS version", row -> row.number("version"));
  }

  /** A time as microseconds since 1970, one too low so that rounding skips nothing. */
  private static String micros(String time) {
    return "(date_part('epoch', " + time + ") * 1e6)::bigint - 1";
  }

  private static Reference reference(Row row) throws SQLException {
    return new Reference(
        Reference.Kind.valueOf(row.text("kind").toUpperCase(Locale.ROOT)),
        row.integer("source"),
        row.textsWithNulls("keys"),
        row.numberOrNull("version"),
        Long.valueOf(row.text("origin")),
        row.number("waited"));
  }
}
