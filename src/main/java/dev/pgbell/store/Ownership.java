package dev.pgbell.store;

import dev.pgbell.postgres.Session;
import java.util.Optional;

/** Whether this run of the database server is known to be the one that fills its indices. */
public final class Ownership {
  private static final String UNPROVEN = " WHERE server_started <> pg_postmaster_start_time()";

  private Ownership() {}

  /** When the server started, unless it has been confirmed since. */
  public static Optional<String> unprovenRun(Session session) {
    return session.first(
        "SELECT pg_postmaster_start_time()::text AS run FROM pgbell.installation" + UNPROVEN,
        row -> row.text("run"));
  }

  /** Also remembers where it was reached. */
  public static void confirm(Session session) {
    session.update(
        """
        UPDATE pgbell.installation
        SET server_started = DEFAULT, addresses = ARRAY(SELECT DISTINCT unnest(addresses || here))
        FROM CAST(? AS text[]) AS here
        WHERE server_started <> pg_postmaster_start_time() OR NOT addresses @> here
        """,
        session.addresses());
  }

  /**
   * Confirms it under a new owner mark. A second attempt after a crash arrives at the same mark.
   */
  public static void adopt(Session session) {
    session.update(
        "UPDATE pgbell.installation SET owner = left(encode(sha256(convert_to(owner::text || ?, 'UTF8')), 'hex'), 32)::uuid, server_started = DEFAULT, addresses = ?",
        String.join(",", session.addresses()),
        session.addresses());
  }

  /** Whether it is unproven, and at no address where it was ever confirmed. */
  public static boolean isElsewhere(Session session) {
    return session.ask(
        "SELECT EXISTS (SELECT FROM pgbell.installation"
            + UNPROVEN
            + " AND NOT addresses && ?) AS yes",
        session.addresses());
  }

  /** Takes a new owner mark, if that run is still going and unproven. Returns whether it did. */
  public static boolean renounce(Session session, String run) {
    return session.update(
            "UPDATE pgbell.installation SET owner = DEFAULT, server_started = DEFAULT, addresses = DEFAULT"
                + UNPROVEN
                + " AND pg_postmaster_start_time() = ?::timestamptz",
            run)
        > 0;
  }
}
