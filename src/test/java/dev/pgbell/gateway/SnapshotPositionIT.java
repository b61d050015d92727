package dev.pgbell.gateway;

import static dev.pgbell.testing.HttpProxy.bulkWith;
import static dev.pgbell.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Cli;
import dev.pgbell.testing.Database;
import dev.pgbell.testing.Fault;
import dev.pgbell.testing.HttpProxy;
import dev.pgbell.testing.InProcessCli;
import dev.pgbell.testing.LocalPostgres;
import dev.pgbell.testing.Sandbox;
import dev.pgbell.testing.Servers;
import dev.pgbell.testing.Session;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** On a server of its own, where no other test's transactions move the position. */
class SnapshotPositionIT {
  private static final String PAUSE_AFTER_CLAIM =
      """
      CREATE FUNCTION pause() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0
      AS 'BEGIN PERFORM pg_advisory_xact_lock_shared(1); RETURN NULL; END';
      CREATE TRIGGER pause AFTER DELETE ON pgbell.staging FOR EACH ROW EXECUTE FUNCTION public.pause();
      SELECT pg_advisory_lock(1)
      """;

  @AutoClose final LocalPostgres postgres = LocalPostgres.start(Map.of("autovacuum", "off"));

  /**
   * Both reads have the same {@code xmax} and list one open transaction. They differ only in that
   * the first reader's own transaction, which no snapshot of its own lists, is below {@code xmax}.
   */
  @Test
  void theCommitOfAnOldTransactionIsEnoughToOutrankAnEarlierRead() {
    try (Sandbox sandbox = Sandbox.on(Servers.shared().with(postgres))) {
      Database db = sandbox.db();
      HttpProxy proxy = sandbox.proxySearch();
      db.execute(
          "CREATE TABLE product (id integer PRIMARY KEY, price integer); INSERT INTO product VALUES (42, 10)");
      sandbox.configure("indexes: {products: {table: product}}");
      Cli pgbell = new InProcessCli(sandbox);
      pgbell.ok("run", "--migrate", "--once");
      pgbell.start("run");
      WakingIT.awaitSleep(db);
      Session gate = db.session();
      gate.execute(PAUSE_AFTER_CLAIM);
      Session old = db.begin();
      old.text("SELECT pg_current_xact_id()");
      Fault late = proxy.holdNext(bulkWith("\"price\":20"));

      db.execute("UPDATE product SET price = 20");
      eventually(() ->
          assertThat(db.rows("SELECT pid FROM pg_locks WHERE objid = 1 AND NOT granted"))
              .hasSize(1));
      db.text("SELECT pg_current_xact_id()");
      gate.execute("SELECT pg_advisory_unlock(1)");
      late.awaitRequest();
      old.execute("UPDATE product SET price = 18");
      old.commit();
      eventually(() ->
          assertThat(sandbox.search().source("products", 42).get("price").asInt()).isEqualTo(18));

      assertThat(late.release().get(0).body()).contains("version_conflict");
      assertThat(sandbox.search().source("products", 42).get("price").asInt()).isEqualTo(18);
    }
  }
}
