package dev.pgbell.harmless;

import static dev.pgbell.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Command;
import dev.pgbell.testing.JarCli;
import dev.pgbell.testing.PgBouncer;
import dev.pgbell.testing.PostgresAddress;
import dev.pgbell.testing.Session;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PgBouncerIT extends Application {
  private static final int SERVER_CONNECTIONS = 5;

  @Test
  void aGatewayWorksThroughTheApplicationsPoolerAndLeavesNothingInItsSessions() {
    PostgresAddress pooled = sandbox.own(PgBouncer.inFrontOf(db.address())).address();
    Set<String> untouched = sessionStates(pooled, SERVER_CONNECTIONS);
    String file = fileFor(pooled.url());

    pgbell.ok("run", "--migrate", "--once", "-c", file);
    Command gateway = new JarCli(sandbox).start("run", "-c", file);
    eventually(
        () -> assertThat(gateway.err()).contains("Polling for changes", "transaction pooler"));
    try (Session application = pooled.connect()) {
      application.execute(
          "UPDATE item SET name = 'pooled' WHERE id < 5; DELETE FROM item WHERE id = 6");
    }
    awaitItems();
    pgbell.ok("rebuild", "items", "-c", file);
    assertThat(gateway.stop().ok().err()).doesNotContain("WARN");

    assertThat(sessionStates(pooled, 20)).isEqualTo(untouched);
    assertThat(isBellHeld()).isFalse();
  }

  /** What so many server connections would show the next client, each in a transaction at once. */
  private static Set<String> sessionStates(PostgresAddress pooled, int connections) {
    List<Session> sessions = Stream.generate(pooled::connect).limit(connections).toList();
    try {
      sessions.forEach(session -> session.execute("BEGIN"));
      return sessions.stream()
          .map(session ->
              session.text(
                  """
                  SELECT concat_ws(' | ', current_user, current_setting('search_path'),
                    ARRAY(SELECT name || '=' || setting FROM pg_settings
                          WHERE setting <> reset_val AND source = 'session' AND name NOT IN ('application_name', 'TimeZone', 'DateStyle')),
                    ARRAY(SELECT statement FROM pg_prepared_statements),
                    ARRAY(SELECT objid FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()))\
                  """))
          .collect(Collectors.toSet());
    } finally {
      sessions.forEach(session -> session.execute("ROLLBACK"));
      sessions.forEach(Session::close);
    }
  }
}
