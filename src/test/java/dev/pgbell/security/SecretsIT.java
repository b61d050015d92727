package dev.pgbell.security;

import static dev.pgbell.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.harmless.Application;
import dev.pgbell.support.Lists;
import dev.pgbell.testing.Cli;
import dev.pgbell.testing.Command;
import dev.pgbell.testing.HttpProxy;
import dev.pgbell.testing.JarCli;
import dev.pgbell.testing.PostgresAddress;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SecretsIT extends Application {
  private static final String API_KEY = "a2V5LWlkOmtleS1zZWNyZXQ";
  private static final String KEY_PASSWORD = "opens-the-client-key";

  @Test
  void noSecretIsPrintedLoggedOrStoredWhetherThingsWorkOrFail() {
    HttpProxy proxy = sandbox.proxySearch();
    PostgresAddress owner = db.address();
    sandbox.write("password", owner.password() + "\n");
    String file =
        sandbox
            .write(
                "secrets.yml",
                """
                postgres: {url: '%s?sslpassword=%s', user: %s, password_file: password}
                elasticsearch: {url: '%s', prefix: %s, api_key: '${API_KEY}'}
                """
                        .formatted(
                            owner.jdbcUrl(),
                            KEY_PASSWORD,
                            owner.user(),
                            proxy.url(),
                            search.prefix())
                    + INDEXES)
            .toString();
    Cli jar = new JarCli(sandbox).withEnv("API_KEY", API_KEY).withEnv("PGBELL_LOG_LEVEL", "TRACE");
    pgbell.withEnv("API_KEY", API_KEY);
    List<Object> seen = new ArrayList<>();

    Command gateway = jar.start("run", "--migrate", "-c", file);
    eventually(() -> pgbell.ok("wait", "-c", file));
    assertThat(proxy.requests().get(0).headers().get("Authorization"))
        .containsExactly("ApiKey " + API_KEY);
    proxy.refuseEvery(request -> true, 401);
    db.execute("UPDATE item SET name = 'refused'");
    eventually(() -> assertThat(pgbell.run("status", "-c", file).out()).contains("401"));
    for (String command :
        List.of(
            "status",
            "status --json",
            "check",
            "migrate --sql",
            "preview items --sql",
            "verify items")) {
      seen.add(
          pgbell.run(
              Lists.concat(List.of(command.split(" ", -1)), List.of("-c", file))
                  .toArray(String[]::new)));
    }
    seen.add(gateway.stop());
    for (String table : db.column("SELECT tablename FROM pg_tables WHERE schemaname = 'pgbell'")) {
      seen.add(db.column("SELECT stored::text FROM pgbell." + table + " stored"));
    }
    seen.add(search.request("GET", "/{prefix}*").ok());
    sandbox.write("password", owner.password() + "-old");
    seen.add(jar.run("status", "-c", file).hasStatus(1));

    assertThat(seen.toString())
        .contains("password authentication failed", "Following changes")
        .doesNotContain(owner.password(), API_KEY, KEY_PASSWORD);
  }
}
