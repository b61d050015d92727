package dev.pgbell.store;

import dev.pgbell.postgres.Session;
import dev.pgbell.support.Lists;
import java.util.List;

/** Tells when everything that was committed before some moment has been delivered. */
public final class Backlog {
  /** The lanes that delivery empties, and that somebody may be waiting for. */
  public static final List<Lane> DELIVERY = List.of(Lane.CHANGES, Lane.BULK, Lane.LOAD);

  private final long horizon;

  private Backlog(long horizon) {
    this.horizon = horizon;
  }

  /** The references of the transactions that have committed so far, and those derived from them. */
  public static Backlog soFar(Session session) {
    return new Backlog(
        session.one(
            "SELECT pg_snapshot_xmax(pg_current_snapshot())::text::bigint AS xmax",
            row -> row.number("xmax")));
  }

  public static Backlog whole() {
    return new Backlog(Long.MAX_VALUE);
  }

  /** An origin that this server has not reached yet came with a dump from another server. */
  public boolean remains(Session session, Generation generation, List<Lane> lanes) {
    return session.ask(
        """
        SELECT EXISTS (
          SELECT FROM pgbell.staging
          WHERE definition = ? AND generation IN (0, ?) AND lane = ANY (?::smallint[])
            AND (origin < ?::text::xid8 OR origin >= pg_snapshot_xmax(pg_current_snapshot()))) AS yes
        """,
        generation.definition(),
        generation.id(),
        Lists.map(lanes, lane -> String.valueOf(lane.code())),
        horizon);
  }
}
