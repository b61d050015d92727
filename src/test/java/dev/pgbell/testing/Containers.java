package dev.pgbell.testing;

import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.postgresql.PostgreSQLContainer;

/** The same servers from their official images, for {@code -Dservers=containers}. */
final class Containers {
  private static final int HTTP_PORT = 9200;

  private Containers() {}

  static PostgresAddress postgres(Map<String, String> settings) {
    // The artifact's version is PostgreSQL's own, followed by a packaging number.
    String version = Options.fromBuild("postgres.version").replaceFirst("\\.\\d+$", "");
    List<String> command =
        new ArrayList<>(List.of("postgres", "-c", "fsync=off", "-c", "max_connections=300"));
    settings.forEach((name, value) -> command.addAll(List.of("-c", name + "=" + value)));

    PostgreSQLContainer container =
        Scratch.closeAtExit(new PostgreSQLContainer("postgres:" + version));
    container.setCommand(command.toArray(String[]::new));
    container.start();
    return new PostgresAddress(
        container.getHost(),
        container.getMappedPort(PostgreSQLContainer.POSTGRESQL_PORT),
        container.getDatabaseName(),
        container.getUsername(),
        container.getPassword());
  }

  static URI search(SearchDistribution distribution, String jvmOptions) {
    String image = distribution.isOpenSearch() ? "opensearchproject/opensearch" : "elasticsearch";
    GenericContainer<?> container =
        Scratch.closeAtExit(new GenericContainer<>(image + ":" + distribution.version()));
    for (String setting : distribution.settings()) {
      String[] nameAndValue = setting.split("=", 2);
      container.addEnv(nameAndValue[0], nameAndValue[1]);
    }
    if (distribution.isOpenSearch()) {
      container.addEnv("DISABLE_SECURITY_PLUGIN", "true");
      container.addEnv("DISABLE_INSTALL_DEMO_CONFIG", "true");
    }
    container.addEnv(
        distribution.isOpenSearch() ? "OPENSEARCH_JAVA_OPTS" : "ES_JAVA_OPTS", jvmOptions);
    container.addExposedPort(HTTP_PORT);
    container.setWaitStrategy(
        Wait.forHttp("/_cluster/health").withStartupTimeout(Duration.ofMinutes(3)));
    container.start();
    return URI.create("http://" + container.getHost() + ":" + container.getMappedPort(HTTP_PORT));
  }
}
