package dev.pgbell.documents;

import dev.pgbell.testing.Cli;
import dev.pgbell.testing.Command;
import dev.pgbell.testing.Database;
import dev.pgbell.testing.Documents;
import dev.pgbell.testing.InProcessCli;
import dev.pgbell.testing.Sandbox;
import dev.pgbell.testing.Search;
import dev.pgbell.testing.Servers;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** A sandbox with a gateway, as tests of documents use it. */
final class Deployment implements AutoCloseable {
  final Sandbox sandbox;
  final Database db;
  final Search search;
  final Cli pgbell;

  Deployment() {
    this(Servers.shared());
  }

  Deployment(Servers servers) {
    sandbox = Sandbox.on(servers);
    db = sandbox.db();
    search = sandbox.search();
    pgbell = new InProcessCli(sandbox);
  }

  /** Writes the file, given what stands under {@code indexes}. */
  void configure(String indexes) {
    sandbox.configure("indexes:\n" + indexes.indent(2));
  }

  /** Starts a gateway, and returns when it has loaded these indexes. */
  Command serve(String indexes) {
    configure(indexes);
    pgbell.ok("migrate");
    Command gateway = pgbell.start("run");
    settle();
    return gateway;
  }

  /** Returns when all that was committed is searchable. */
  void settle() {
    pgbell.ok("wait", "--timeout", "90s");
  }

  /** Commits the statements, and waits for them. */
  void change(String sql) {
    db.execute(sql);
    settle();
  }

  /** The query gives each document's id and source. */
  void assertIndex(String index, String query) {
    assertIndex(index, db.documents(query));
  }

  void assertIndex(String index, Map<String, JsonNode> expected) {
    try {
      Documents.assertSame(search.documents(index), expected);
    } catch (AssertionError e) {
      throw new AssertionError(
          index + ": " + e.getMessage() + "\nParked: " + pgbell.ok("parked", "list").out(), e);
    }
  }

  /** The ids that a query finds. It is JSON with single quotes. */
  List<String> find(String index, String query) {
    return search
        .request(
            "POST",
            "/{prefix}" + index + "/_search?size=1000&_source=false",
            "{\"query\": " + query.replace('\'', '"') + "}")
        .ok()
        .at("/hits/hits")
        .findValuesAsString("_id");
  }

  /** The mappings of an index's top-level fields. */
  JsonNode mappings(String index) {
    return search.request("GET", "/{prefix}" + index + "/_mapping").ok().findValue("properties");
  }

  @Override
  public void close() {
    sandbox.close();
  }
}
