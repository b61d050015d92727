package dev.pgbell.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Fault;
import dev.pgbell.testing.PostgresAddress;
import dev.pgbell.testing.Result;
import dev.pgbell.testing.TcpProxy;
import org.junit.jupiter.api.Test;

/** Each mistake gets one message that names it, and the exit status that scripts rely on. */
class MistakesIT extends ProductScenario {
  private static final int FAILED = 1;
  private static final int INVALID = 2;

  @Test
  void aWrongFileTableOrColumnIsInvalid() {
    String absent = sandbox.folder().resolve("absent.yml").toString();
    assertRefused(pgbell.run("run", "-c", absent), INVALID, "absent.yml does not exist");

    configure("columns: [id");
    assertRefused(pgbell.run("run"), INVALID, "pgbell.yml");

    configure("colums: [id]");
    assertRefused(pgbell.run("run"), INVALID, "pgbell.yml:9", "colums", "columns");

    sandbox.configure("indexes: {products: {table: prodcut}}");
    assertRefused(pgbell.run("migrate"), INVALID, "prodcut", "product");
    assertRefused(pgbell.run("run", "--migrate"), INVALID, "prodcut", "product");

    configure("columns: [id, prize]");
    assertRefused(pgbell.run("migrate"), INVALID, "prize", "price");

    configure("version: price");
    assertRefused(pgbell.run("migrate"), INVALID, "price", "pgbell did not add");

    assertThat(db.column("SELECT tgname FROM pg_trigger")).isEmpty();
    assertThat(search.indices()).isEmpty();
  }

  @Test
  void aWrongUrlOrPasswordIsNamedAndNoSecretShown() {
    TcpProxy nobodyHome = sandbox.proxyPostgres();
    nobodyHome.cut();
    sandbox.write(
        "pgbell.yml",
        """
        postgres: {url: "${SHOP_DATABASE}"}
        elasticsearch: {url: "${SHOP_SEARCH}", prefix: %s}
        indexes: {products: {table: product}}
        """
            .formatted(search.prefix()));
    pgbell.withEnv("SHOP_SEARCH", search.url().toString());
    PostgresAddress right = db.address();
    assertRefused(pgbell.run("migrate"), INVALID, "SHOP_DATABASE");

    pgbell.withEnv("SHOP_DATABASE", right.url().replace("postgres:", "mysql:"));
    assertRefused(pgbell.run("migrate"), INVALID, "postgres://");

    pgbell.withEnv("SHOP_DATABASE", right.through(nobodyHome).url());
    assertRefused(pgbell.run("migrate"), FAILED, "Cannot connect", ":" + nobodyHome.port());

    pgbell.withEnv("SHOP_DATABASE", right.in("elsewhere").url());
    assertRefused(pgbell.run("run"), FAILED, "elsewhere", "database name");

    pgbell.withEnv("SHOP_DATABASE", right.as(right.user(), right.password() + "x").url());
    assertRefused(pgbell.run("run"), FAILED, "password");

    pgbell.withEnv("SHOP_DATABASE", right.url());
    assertRefused(pgbell.run("run", "--once"), FAILED, "pgbell migrate");
    pgbell.ok("run", "--migrate", "--once");

    pgbell.withEnv("SHOP_SEARCH", "http://127.0.0.1:" + nobodyHome.port());
    assertRefused(pgbell.run("verify", "products"), FAILED, ":" + nobodyHome.port());
    assertRefused(pgbell.run("verify", "prodcts"), INVALID, "prodcts", "products");
  }

  @Test
  void aSinkThatRefusesTheLoginStopsTheGatewayAtItsStart() {
    configure(COLUMNS);
    Fault beforeTheLoad = proxy.refuseEvery(request -> true, 401);
    assertRefused(pgbell.run("run", "--migrate"), FAILED, "password");
    beforeTheLoad.release();
    pgbell.ok("run", "--once");

    proxy.refuseEvery(request -> true, 401);
    assertRefused(pgbell.run("run"), FAILED, "password");
  }

  private void assertRefused(Result result, int status, String... words) {
    result.hasStatus(status);
    assertThat(result.out()).isEmpty();
    assertThat(result.err())
        .hasLineCount(1)
        .contains(words)
        .doesNotContain("Exception", db.address().password());
  }
}
