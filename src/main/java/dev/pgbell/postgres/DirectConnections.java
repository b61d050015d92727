package dev.pgbell.postgres;

import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import org.postgresql.PGConnection;

/** Knows which connections have a server process to themselves, with no pooler between. */
final class DirectConnections {
  private final Map<PGConnection, Boolean> known = Collections.synchronizedMap(new WeakHashMap<>());

  /** A pooler greets its clients with a process id that it has made up. */
  boolean include(PGConnection connection, Session session) {
    Boolean direct = known.get(connection);
    if (direct == null) {
      direct = session.ask("SELECT pg_backend_pid() = ? AS yes", connection.getBackendPID());
      known.put(connection, direct);
    }
    return direct;
  }
}
