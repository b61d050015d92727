package dev.pgbell.store;

import dev.pgbell.postgres.Session;
import java.util.UUID;

/** The processes that may have writes on their way. One that falls silent causes a reconcile. */
public final class Senders {
  private Senders() {}

  public static void renew(Session session, UUID id) {
    session.update(
        "INSERT INTO pgbell.sender (id) VALUES (?) ON CONFLICT (id) DO UPDATE SET seen_at = now()",
        id);
  }

  public static void remove(Session session, UUID id) {
    session.update("DELETE FROM pgbell.sender WHERE id = ?", id);
  }
}
