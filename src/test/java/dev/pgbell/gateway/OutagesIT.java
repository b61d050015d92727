package dev.pgbell.gateway;

import static dev.pgbell.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Command;
import dev.pgbell.testing.JarCli;
import dev.pgbell.testing.TcpProxy;
import java.util.List;
import org.junit.jupiter.api.Test;

class OutagesIT extends ProductScenario {
  @Test
  void theGatewayStartsBeforeItsServersAndOutlivesTheirOutages() {
    TcpProxy postgres = sandbox.proxyPostgres();
    TcpProxy elasticsearch = sandbox.proxySearchConnections();
    configure(COLUMNS, "version: row_version");
    postgres.cut();
    elasticsearch.cut();

    Command gateway = new JarCli(sandbox).start("run", "--migrate");
    eventually(() -> assertThat(gateway.err()).contains("Cannot connect to PostgreSQL"));
    postgres.heal();
    eventually(() -> assertThat(gateway.err()).contains(":" + elasticsearch.port()));
    elasticsearch.heal();
    awaitServing("products_000001");
    assertHolds("products", EVERY_PRODUCT);

    int price = 0;
    for (TcpProxy server : List.of(postgres, elasticsearch)) {
      int logged = gateway.err().length();
      server.cut();
      db.execute("UPDATE product SET price = ? WHERE id = 42", ++price);
      eventually(() -> assertThat(gateway.err().substring(logged)).contains("WARN"));
      assertThat(priceOf(42)).isNotEqualTo(price);
      server.heal();
      awaitPrice(42, price);
    }

    assertThat(gateway.stop().ok().err()).doesNotContain("\tat ", db.address().password());
  }
}
