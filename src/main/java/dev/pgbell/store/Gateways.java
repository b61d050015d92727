package dev.pgbell.store;

import dev.pgbell.postgres.Session;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.annotation.JsonNaming;

/**
 * The table in which gateways say that they are alive. It is for people: nothing is decided by it.
 */
public final class Gateways {
  public static final Duration HEARTBEAT = Duration.ofSeconds(10);

  private static final Duration GIVEN_UP_AFTER = HEARTBEAT.multipliedBy(3);

  /** A gateway that has been heard from lately. */
  @JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)
  public record Alive(
      String host, long pid, String version, long uptimeSeconds, long seenSecondsAgo) {}

  private Gateways() {}

  /** Also forgets those that were killed before they could leave. */
  public static int announce(Session session, UUID id, String host, long pid, String version) {
    return session.update(
        """
        WITH forgotten AS (DELETE FROM pgbell.gateway WHERE seen_at < now() - interval '1h' AND id <> ?)
        INSERT INTO pgbell.gateway (id, host, pid, version) VALUES (?, ?, ?, ?)
        ON CONFLICT (id) DO UPDATE SET seen_at = now()
        """,
        id,
        id,
        host,
        pid,
        version);
  }

  public static int leave(Session session, UUID id) {
    return session.update("DELETE FROM pgbell.gateway WHERE id = ?", id);
  }

  public static List<Alive> alive(Session session) {
    return session.query(
        """
        SELECT host, pid, version, extract(epoch FROM now() - started_at) AS uptime,
               extract(epoch FROM now() - seen_at) AS silence
        FROM pgbell.gateway WHERE seen_at > now() - ? * interval '1s' ORDER BY started_at
        """,
        row ->
            new Alive(
                row.text("host"),
                row.number("pid"),
                row.text("version"),
                row.duration("uptime").toSeconds(),
                Math.max(0, row.duration("silence").toSeconds())),
        GIVEN_UP_AFTER.toSeconds());
  }
}
