package dev.pgbell.gateway;

import static dev.pgbell.testing.Waiting.eventually;

import dev.pgbell.testing.Cli;
import dev.pgbell.testing.Database;
import dev.pgbell.testing.Documents;
import dev.pgbell.testing.InProcessCli;
import dev.pgbell.testing.LocalPostgres;
import dev.pgbell.testing.Sandbox;
import dev.pgbell.testing.Servers;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The database comes back from a crash without changes that the index has seen. */
class LostCommitsIT {
  @Test
  void theGatewayReconcilesEveryIndexByItself() {
    try (LocalPostgres postgres = LocalPostgres.start(Map.of("synchronous_commit", "on"));
        Sandbox sandbox = Sandbox.on(Servers.shared().with(postgres))) {
      Database db = sandbox.db();
      db.execute(
          """
          CREATE TABLE product (id integer PRIMARY KEY, price integer);
          INSERT INTO product VALUES (1, 10), (2, 20), (3, 30)
          """);
      sandbox.configure(
          """
          indexes:
            stamped: {table: product, version: row_version}
            plain: {table: product}
          """);
      Cli pgbell = new InProcessCli(sandbox);
      pgbell.ok("migrate");
      pgbell.start("run");
      eventually(() -> assertInStep(sandbox));
      db.execute("CREATE TABLE earlier AS TABLE product");
      db.execute(
          """
          UPDATE product SET price = 11 WHERE id = 1;
          DELETE FROM product WHERE id = 2;
          INSERT INTO product VALUES (4, 40)
          """);
      pgbell.ok("wait");
      assertInStep(sandbox);

      // A crash cannot be made to lose exactly these commits, so they are undone just before it.
      db.execute(
          "DELETE FROM product; INSERT INTO product TABLE earlier; " + ProductScenario.UNSTAGE);
      postgres.kill();
      postgres.restart();

      eventually(() -> assertInStep(sandbox));
    }
  }

  private static void assertInStep(Sandbox sandbox) {
    Documents.assertSame(
        sandbox.search().documents("stamped"),
        sandbox.db().documents("SELECT id, to_jsonb(product) FROM product"));
    Documents.assertSame(
        sandbox.search().documents("plain"),
        sandbox.db().documents("SELECT id, to_jsonb(product) - 'row_version' FROM product"));
  }
}
