package dev.pgbell.harmless;

import static dev.pgbell.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pgbell.testing.Fault;
import dev.pgbell.testing.HttpProxy;
import dev.pgbell.testing.Session;
import dev.pgbell.testing.TcpProxy;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** A gateway that has stopped in the middle of something holds up no write and no migration. */
class StuckGatewayIT extends Application {
  @Test
  void migrationsPassAGatewayThatWaitsForTheSink() {
    HttpProxy proxy = sandbox.proxySearch();
    follow();
    Fault held = proxy.holdNext(HttpProxy.bulkWith("held"));
    db.execute("UPDATE item SET name = 'held' WHERE id = 1");
    held.awaitRequest();

    Session application = db.session();
    application.execute("SET lock_timeout = '10s'");
    application.execute("UPDATE item SET name = 'later' WHERE id = 1");
    application.execute("CREATE INDEX CONCURRENTLY ON item (name)");
    application.execute("ALTER TABLE item ALTER stock TYPE bigint");
    application.execute("TRUNCATE item; INSERT INTO item VALUES (1, 'last')");
    held.release();
    awaitItems();
  }

  @Test
  void aGatewayThatFreezesWhileItReadsLosesItsLockAndTheBell() {
    assumeTrue(
        System.getProperty("os.name").equals("Linux"), "tcp_user_timeout needs a server on Linux");
    TcpProxy network = sandbox.proxyPostgres();
    follow();
    awaitSleepingGateway();
    // The document is larger than the sockets' buffers, so the server cannot finish sending it.
    network.delay(Duration.ofMillis(20));
    db.execute("UPDATE item SET name = repeat('x', 30000000) WHERE id = 1");
    Session admin = db.superuser();
    eventually(() ->
        assertThat(
                admin.rows(
                    "SELECT FROM pg_stat_activity JOIN pg_locks USING (pid) WHERE datname = current_database() AND wait_event = 'ClientWrite' AND relation = 'item'::regclass"))
            .isNotEmpty());
    network.silence();

    Session application = db.session();
    application.execute("UPDATE item SET name = 'small' WHERE id <= 2");
    application.execute("SET lock_timeout = '45s'; ALTER TABLE item ADD colour text");
    eventually(() -> assertThat(isBellHeld()).isFalse());
    network.cut();
    network.heal();
    awaitItems();
  }
}
