package dev.pgbell.store;

import dev.pgbell.postgres.Session;

/**
 * Why polls and topics are failing, for {@code pgbell.status}. A problem lapses unless it is set
 * again.
 */
public final class FeedProblems {
  private FeedProblems() {}

  public static void set(Session session, String index, String feed, String problem) {
    session.update(
        """
        INSERT INTO pgbell.feed_problem VALUES (?, ?, ?, now())
        ON CONFLICT (index_name, feed) DO UPDATE SET problem = excluded.problem, seen_at = now()
        """,
        index,
        feed,
        problem);
  }

  public static void clear(Session session, String index, String feed) {
    session.update(
        "DELETE FROM pgbell.feed_problem WHERE index_name = ? AND feed = ?", index, feed);
  }
}
