package dev.pgbell.store;

import dev.pgbell.postgres.Row;
import dev.pgbell.postgres.Session;
import dev.pgbell.spi.PgbellException;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The table of generations. */
public final class Generations {
  private static final String SELECT = "SELECT * FROM pgbell.generation_state ";

  private Generations() {}

  public static String owner(Session session) {
    return session.one("SELECT pgbell.owner_mark() AS owner", row -> row.text("owner"));
  }

  public static List<Generation> all(Session session) {
    return session.query(SELECT + "ORDER BY index_name, number", Generations::read);
  }

  /** Oldest first. */
  public static List<Generation> of(Session session, String index) {
    return session.query(SELECT + "WHERE index_name = ? ORDER BY number", Generations::read, index);
  }

  /** Those that a queue's references are for, the serving one first. */
  public static List<Generation> fedBy(Session session, Queue queue) {
    return session.often(
        "SELECT * FROM pgbell.fed_by(?, ?)",
        Generations::read,
        queue.definition(),
        queue.generation());
  }

  public static Generation reload(Session session, Generation generation) {
    return session
        .first(SELECT + "WHERE id = ?", Generations::read, generation.id())
        .orElseThrow(
            () -> new PgbellException(generation + " was dropped meanwhile. See `pgbell status`."));
  }

  /** Takes a number above those in use here, and above {@code highestInSink}. */
  public static Generation add(
      Session session, String index, long definition, int highestInSink, boolean takesOver) {
    session.update(
        """
        INSERT INTO pgbell.generation (index_name, definition, takes_over, number)
        SELECT ?, ?, ?, greatest(max(number), ?) + 1 FROM pgbell.generation WHERE index_name = ?
        """,
        index,
        definition,
        takesOver,
        highestInSink,
        index);
    return of(session, index).getLast();
  }

  public static void remove(Session session, Generation generation) {
    session.update("DELETE FROM pgbell.generation WHERE id = ?", generation.id());
    // Delivery discards its other references, without waiting for those that are claimed.
    ReconcileRequests.remove(session, generation, ReconcileRequests.of(session, generation));
  }

  public static void startLoading(Session session, Generation generation, long expected) {
    set(session, generation, "state = 'loading', obstacle = NULL, expected = ?", expected);
  }

  public static void setIdentity(Session session, Generation generation, String identity) {
    set(session, generation, "identity = ?", identity);
  }

  /** Puts a generation in the hands of a {@code rebuild}, which decides about the swap. */
  public static void resume(Session session, Generation generation, @Nullable Integer rate) {
    set(session, generation, "takes_over = false, rate = ?::integer", rate);
  }

  /** Leaves it to the gateways to finish a generation and swap it in. */
  public static void handOver(Session session, Generation generation) {
    set(session, generation, "takes_over = true");
  }

  public static void addLoaded(Session session, Generation generation, long documents) {
    set(session, generation, "loaded = loaded + ?", documents);
  }

  public static void markReady(Session session, Generation generation) {
    set(
        session,
        generation,
        "state = 'ready', obstacle = NULL, verified_at = coalesce(verified_at, now())");
  }

  public static void markVerified(Session session, Generation generation, long found) {
    set(session, generation, "verified_at = now(), verify_found = ?", found);
  }

  public static void markServing(Session session, Generation generation) {
    session.update(
        "UPDATE pgbell.generation SET serving = false, takes_over = false WHERE index_name = ?",
        generation.index());
    set(session, generation, "serving = true, has_served = true, obstacle = NULL");
  }

  public static void raiseOffset(Session session, Generation generation, long offset) {
    set(session, generation, "version_offset = greatest(version_offset, ?)", offset);
  }

  public static void setProblem(
      Session session, Generation generation, @Nullable String problem, boolean mayPass) {
    set(
        session,
        generation,
        "problem = ?, problem_passes = ?, problem_at = clock_timestamp()",
        problem,
        mayPass);
  }

  public static void setObstacle(
      Session session, Generation generation, @Nullable String obstacle) {
    set(session, generation, "obstacle = ?", obstacle);
  }

  private static void set(
      Session session, Generation generation, String assignments, @Nullable Object... values) {
    session.update(
        "UPDATE pgbell.generation SET " + assignments + " WHERE id = " + generation.id(), values);
  }

  private static Generation read(Row row) throws SQLException {
    String problem = row.textOrNull("problem");
    return new Generation(
        row.integer("id"),
        row.number("definition"),
        row.text("index_name"),
        row.integer("number"),
        Generation.State.valueOf(row.text("state").toUpperCase(Locale.ROOT)),
        row.flag("serving"),
        row.flag("has_served"),
        row.flag("takes_over"),
        row.textOrNull("identity"),
        row.integer("rate") == 0 ? null : row.integer("rate"),
        row.number("loaded"),
        row.number("expected"),
        row.flag("has_parked"),
        problem == null
            ? null
            : new Generation.Problem(
                problem, row.flag("problem_passes"), row.duration("problem_age")),
        row.textOrNull("obstacle"),
        row.textOrNull("verified_at") == null
            ? null
            : new Generation.Verified(row.duration("verified_age"), row.number("verify_found")),
        row.text("owner"));
  }
}
