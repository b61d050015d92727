package dev.pgbell.faults;

import dev.pgbell.testing.InProcessCli;
import dev.pgbell.testing.LocalPostgres;
import dev.pgbell.testing.LocalSearch;
import dev.pgbell.testing.Sandbox;
import dev.pgbell.testing.SearchDistribution;
import dev.pgbell.testing.Servers;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a soak breaks: both servers and three gateways, with an application and a watcher. */
final class Deployment implements AutoCloseable {
  /** Commits survive a kill, and asynchronous ones wait long enough to be lost in it. */
  private static final Map<String, String> SETTINGS =
      Map.of(
          "synchronous_commit",
          "on",
          "wal_writer_delay",
          "10s",
          "max_wal_size",
          "48MB",
          "min_wal_size",
          "32MB");

  final LocalPostgres postgres = LocalPostgres.start(SETTINGS);
  final LocalSearch search = LocalSearch.start(SearchDistribution.chosen());
  final Sandbox sandbox = Sandbox.on(new Servers(postgres.superuser(), search.url()), "soak");
  final List<Member> gateways;
  final Writers writers;
  final Watcher watcher;

  Deployment(long seed) {
    sandbox.db().execute(Writers.SCHEMA);
    sandbox.configure(Oracle.INDEXES);
    new InProcessCli(sandbox).ok("run", "--migrate", "--once");
    gateways =
        Stream.of("a", "b", "c").map(name -> new Member(sandbox, name, Oracle.INDEXES)).toList();
    gateways.forEach(Member::awaitFollowing);
    // With no writer yet and all flushed, the files stand still.
    sandbox.search().request("POST", "/_flush").ok();
    search.files().backUp();
    postgres.stop();
    postgres.files().backUp();
    postgres.restart();
    writers = sandbox.own(new Writers(sandbox.db().address(), seed));
    watcher = sandbox.own(new Watcher(sandbox.search(), Oracle.UNROUTED));
  }

  /** The start of a configuration file, for addresses that the sandbox does not know. */
  static String connections(String postgresUrl, String searchUrl, Sandbox sandbox) {
    return "postgres: {url: '%s'}\nelasticsearch: {url: '%s', prefix: %s}\n"
        .formatted(postgresUrl, searchUrl, sandbox.search().prefix());
  }

  @Override
  public void close() {
    try (postgres;
        search) {
      sandbox.close();
    }
  }
}
