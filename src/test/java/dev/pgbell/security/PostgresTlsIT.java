package dev.pgbell.security;

import static dev.pgbell.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.harmless.Application;
import dev.pgbell.testing.Command;
import dev.pgbell.testing.LocalPostgres;
import dev.pgbell.testing.Sandbox;
import dev.pgbell.testing.Servers;
import dev.pgbell.testing.Session;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Against a server that has TLS and asks for SCRAM. */
class PostgresTlsIT extends Application {
  @TempDir private static Path folder;
  @AutoClose private static LocalPostgres server;
  private static ServerCertificate trusted;

  @BeforeAll
  static void start() throws IOException, GeneralSecurityException {
    trusted = ServerCertificate.create(folder);
    server = LocalPostgres.start(Map.of("log_connections", "on"));
    trusted.installOn(server);
  }

  PostgresTlsIT() {
    super(Sandbox.on(Servers.shared().with(server)));
  }

  @Test
  void thePoolAndTheListenerAreEncryptedInEachModeThatAsksForIt() {
    load();
    for (String parameters :
        List.of(
            "sslmode=require",
            "sslmode=verify-full&sslrootcert=" + trusted.certificate(),
            "sslmode=require&channel_binding=require")) {
      Command gateway = pgbell.start("run", "-c", fileFor(gatewayRole.url() + "?" + parameters));
      awaitSleepingGateway();
      assertNotesFlow();
      assertThat(connections())
          .as(parameters)
          .containsExactlyInAnyOrder("pgbell t", "pgbell listener t");

      // The gateway comes back to the bell when its listener is lost.
      awaitSleepingGateway();
      db.superuser()
          .execute(
              "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = 'pgbell listener'");
      awaitSleepingGateway();
      gateway.stop().ok();
      eventually(() -> assertThat(connections()).isEmpty());
    }
    assertThat(server.log())
        .contains("identity=\"" + gatewayRole.user() + "\" method=scram-sha-256");
  }

  @Test
  void aServerThatCannotProveWhoItIsIsRefusedWithTheFix()
      throws IOException, GeneralSecurityException {
    Path other = ServerCertificate.create(folder).certificate();
    String url = gatewayRole.url();
    for (String refused :
        List.of(
            url + "?sslmode=verify-full&sslrootcert=" + other,
            url + "?sslmode=require&sslrootcert=" + other,
            url + "?sslrootcert=" + other,
            url + "?sslrootcert=system",
            url + "?sslmode=verify-ca&sslrootcert=" + folder.resolve("absent.crt"),
            url.replace("127.0.0.1", "localhost") + "?sslrootcert=" + trusted.certificate())) {
      assertThat(pgbell.run("run", "--once", "-c", fileFor(refused)).hasStatus(1).err())
          .as(refused)
          .contains("Cannot connect", "sslrootcert");
    }
    assertThat(
            pgbell.run("check", "-c", fileFor(url + "?ssl_mode=require")).hasStatus(2).toString())
        .contains("Did you mean \"sslmode\"?");
    assertThat(server.log()).doesNotContain(gatewayRole.user());
  }

  @Test
  void theListenerNeverLogsInWhereThePoolWouldNot() {
    load();
    LocalPostgres impostor = sandbox.own(LocalPostgres.start(Map.of("log_connections", "on")));
    String impostorFirst =
        gatewayRole.url().replace("@", "@localhost:" + impostor.superuser().port() + ",");

    followThrough(impostorFirst + "?sslmode=require");
    trusted.installOn(impostor);
    followThrough(impostorFirst + "?sslmode=verify-full&sslrootcert=" + trusted.certificate());

    assertThat(impostor.log()).doesNotContain(gatewayRole.user());
  }

  private void followThrough(String url) {
    Command gateway = pgbell.start("run", "-c", fileFor(url));
    awaitSleepingGateway();
    gateway.stop().ok();
    eventually(() -> assertThat(isBellHeld()).isFalse());
  }

  private List<String> connections() {
    try (Session admin = db.superuser()) {
      return admin.column(
          "SELECT DISTINCT concat(application_name, ' ', ssl) FROM pg_stat_activity JOIN pg_stat_ssl USING (pid) WHERE usename = ?",
          gatewayRole.user());
    }
  }
}
