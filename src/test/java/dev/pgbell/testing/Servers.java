package dev.pgbell.testing;

import java.net.URI;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A PostgreSQL, entered as its superuser, and a search server. */
public record Servers(PostgresAddress postgres, URI search) {
  private static CompletableFuture<Servers> shared;

  /** The pair that the tests of this JVM share. A failure to start is not tried again. */
  public static synchronized Servers shared() {
    if (shared == null) {
      shared = CompletableFuture.supplyAsync(() -> start(Map.of(), LocalSearch.QUICK_START));
    }
    return shared.join();
  }

  /**
   * Starts a pair that lasts until the JVM exits. A server named by {@code -Dtest.postgres.url} or
   * {@code -Dtest.search.url} is used as it is.
   */
  public static Servers start(Map<String, String> postgresSettings, String searchJvmOptions) {
    CompletableFuture<URI> search =
        CompletableFuture.supplyAsync(() ->
            Options.find("test.search.url")
                .map(URI::create)
                .orElseGet(() -> startSearch(searchJvmOptions)));
    PostgresAddress postgres =
        Options.find("test.postgres.url")
            .map(PostgresAddress::parse)
            .orElseGet(() -> startPostgres(postgresSettings));
    return new Servers(postgres, search.join());
  }

  /** Starts a pair that nobody else uses, whatever servers the options name. */
  static Servers startPrivate() {
    CompletableFuture<URI> search =
        CompletableFuture.supplyAsync(() -> startSearch(LocalSearch.QUICK_START));
    return new Servers(startPostgres(Map.of()), search.join());
  }

  public Servers with(LocalPostgres own) {
    return new Servers(own.superuser(), search);
  }

  public Servers with(LocalSearch own) {
    return new Servers(postgres, own.url());
  }

  private static PostgresAddress startPostgres(Map<String, String> settings) {
    return inContainers()
        ? Containers.postgres(settings)
        : LocalPostgres.start(settings).superuser();
  }

  private static URI startSearch(String jvmOptions) {
    SearchDistribution distribution = SearchDistribution.chosen();
    return inContainers()
        ? Containers.search(distribution, jvmOptions)
        : LocalSearch.start(distribution, jvmOptions).url();
  }

  private static boolean inContainers() {
    String choice = Options.find("servers").orElse("local");
    return switch (choice) {
      case "containers" -> true;
      case "local" -> false;
      default ->
          throw new IllegalArgumentException("-Dservers is local or containers, not " + choice);
    };
  }
}
