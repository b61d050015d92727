package dev.pgbell.gateway;

import static dev.pgbell.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Database;
import dev.pgbell.testing.Session;
import dev.pgbell.testing.Waiting;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;

/** The doorbell: writers notify a gateway that sleeps, and only then. */
class WakingIT extends ProductScenario {
  private static final String BELL =
      """
      FROM pg_locks JOIN pg_database ON pg_database.oid = database
      WHERE locktype = 'advisory' AND (classid::bigint << 32) + objid::bigint = pgbell.bell()
        AND granted AND datname = current_database()
      """;

  @Test
  void aSleepingGatewayIsWokenByNotifyAndNotByItsTimer() {
    follow(COLUMNS);
    // The timer looks for work with this function, and from now on finds none.
    db.execute(
        """
        CREATE OR REPLACE FUNCTION pgbell.survey(recent interval)
        RETURNS TABLE (definition bigint, generation integer, lane smallint, oldest timestamptz, has_recent boolean)
        LANGUAGE plpgsql AS 'BEGIN END'
        """);

    setPriceWhileItSleeps(20);
    awaitPrice(42, 20);

    String listener = awaitSleep(db);
    // A second connection would mean that pgjdbc-ng has failed, and the other driver stands in.
    eventually(() ->
        assertThat(
                db.column(
                    "SELECT pid FROM pg_stat_activity WHERE application_name = 'pgbell listener' AND datname = current_database()"))
            .containsExactly(listener));
    db.text("SELECT pg_terminate_backend(?::integer)", listener);
    eventually(() -> assertThat(awaitSleep(db)).isNotEqualTo(listener));
    setPriceWhileItSleeps(18);
    awaitPrice(42, 18);
  }

  @Test
  void aWriterNotifiesOnceAndOnlyWhileSomebodyHoldsTheBell() throws SQLException {
    load(COLUMNS);
    Session listener = db.session();
    listener.execute("LISTEN pgbell");

    db.execute("UPDATE product SET price = 1");
    listener.execute("SELECT pg_advisory_lock(pgbell.bell())");
    db.execute("UPDATE product SET price = 2");
    db.execute("NOTIFY pgbell, 'the end'");

    List<String> heard = new ArrayList<>();
    while (!heard.contains("the end")) {
      PGNotification[] next =
          listener.connection().unwrap(PGConnection.class).getNotifications(60_000);
      assertThat(next).isNotEmpty();
      Stream.of(next).map(PGNotification::getParameter).forEach(heard::add);
    }
    assertThat(heard).containsExactly(db.text("SELECT id FROM pgbell.definition"), "the end");
  }

  /** A writer that finds the gateway awake shares the bell, and is taken back here. */
  private void setPriceWhileItSleeps(int price) {
    Session writer = db.begin();
    eventually(() -> {
      writer.rollback();
      writer.execute("UPDATE product SET price = ? WHERE id = 42", price);
      assertThat(db.column("SELECT mode " + BELL + " AND pid = ?", writer.pid())).isEmpty();
    });
    writer.commit();
  }

  /** Returns the server process of the gateway's listener. */
  static String awaitSleep(Database db) {
    return Waiting.await()
        .until(
            () -> db.column("SELECT pid " + BELL + " AND mode = 'ExclusiveLock'"),
            pids -> pids.size() == 1)
        .get(0);
  }
}
