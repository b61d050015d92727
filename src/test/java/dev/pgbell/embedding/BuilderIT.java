package dev.pgbell.embedding;

import static dev.pgbell.testing.Json.json;
import static dev.pgbell.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgbell.Definition;
import dev.pgbell.Pgbell;
import dev.pgbell.config.SearchConfig;
import dev.pgbell.sink.Samples;
import dev.pgbell.sink.elasticsearch.ElasticsearchSink;
import dev.pgbell.spi.Outcome;
import dev.pgbell.spi.PgbellException;
import dev.pgbell.spi.Sink;
import dev.pgbell.spi.SinkException;
import dev.pgbell.spi.Write;
import dev.pgbell.testing.Database;
import dev.pgbell.testing.HttpProxy;
import dev.pgbell.testing.Sandbox;
import dev.pgbell.testing.TcpProxy;
import dev.pgbell.testing.Waiting;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.sql.DataSource;
import org.apache.http.HttpHost;
import org.elasticsearch.client.RestClient;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Isolated, because it looks at all the threads of the JVM. */
@Isolated
class BuilderIT {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final Definition BOOKS =
      Definition.table("book")
          .columns("id", "title")
          .where("title <> '${not_a_variable}'")
          .field("length", "length(title)")
          .embed("author", Definition.table("author").columns("name"));

  @AutoClose final Sandbox sandbox = Sandbox.create();
  final Database db = sandbox.db();

  @BeforeEach
  void createTables() {
    db.execute(
        """
        CREATE TABLE author (id int PRIMARY KEY, name text);
        CREATE TABLE book (id int PRIMARY KEY, author_id int REFERENCES author, title text);
        INSERT INTO author VALUES (1, 'Anon');
        INSERT INTO book VALUES (1, 1, 'Beowulf'), (2, 1, '${not_a_variable}')\
        """);
  }

  @Test
  void theApplicationsConnectionsAndClientAreUsedAndLeftAsTheyWere() throws Exception {
    PlainPool pool = sandbox.own(new PlainPool(db.address()));
    RestClient client =
        sandbox.own(RestClient.builder(HttpHost.create(sandbox.search().url().toString())).build());
    try (Pgbell pgbell =
        Pgbell.builder()
            .dataSource(pool.dataSource())
            .elasticsearch(client)
            .prefix(sandbox.search().prefix())
            .index("books", BOOKS)
            .build()) {
      pgbell.migrate();
      pgbell.start();
      pgbell.await(PATIENCE);
      db.execute("UPDATE author SET name = 'Unknown'");
      pgbell.await(PATIENCE);
      assertThat(sandbox.search().documents("books"))
          .isEqualTo(
              Map.of(
                  "1",
                  json(
                      "{\"id\": 1, \"title\": \"Beowulf\", \"length\": 7, \"author\": {\"name\": \"Unknown\"}}")));

      sandbox.search().request("DELETE", "/{prefix}books/_doc/1").ok();
      assertThat(pgbell.verify("books").differences()).isOne();
      pgbell.resync("books", List.of("1"));
      assertThat(pgbell.repair("books").differences()).isZero();
      pgbell.rebuild("books");
      assertThat(sandbox.search().indicesBehind("books")).containsExactly("books_000002");
      assertThat(pgbell.status().indexes().get(0).state()).isEqualTo("live");
    }
    assertThat(client.isRunning()).isTrue();
    pool.assertAllAreBackAndUnchanged();
  }

  @Test
  void closingLeavesNoThreadOrConnection() throws Exception {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    Path file =
        sandbox.configure("indexes: {authors: {table: author, sink: {table: author_flat}}}");
    try (Pgbell pgbell = Pgbell.builder().file(file).index("books", BOOKS).build()) {
      pgbell.migrate();
      pgbell.start();
      pgbell.await(PATIENCE);
      assertThat(pgbell.verify("books").report()).contains("checked 1 document, no differences");
      assertThat(db.text("SELECT name FROM author_flat")).isEqualTo("Anon");
      eventually(() -> assertThat(connections()).contains("pgbell listener"));
    }
    // The driver's cleaner is shared by the whole JVM, and the harness's connections keep it alive.
    Waiting.await()
        .pollInSameThread()
        .untilAsserted(() -> {
          assertThat(connections()).isEmpty();
          assertThat(Thread.getAllStackTraces().keySet())
              .filteredOn(thread ->
                  !before.contains(thread) && !thread.getName().equals("PostgreSQL-JDBC-Cleaner"))
              .isEmpty();
        });
  }

  @Test
  void closingWhileTheListenerConnectsLeavesNoConnection() throws Exception {
    TcpProxy proxy = sandbox.proxyPostgres();
    Path file = sandbox.configure("indexes: {authors: {table: author}}");
    try (Pgbell pgbell = Pgbell.builder().file(file).build()) {
      pgbell.migrate();
      proxy.delay(Duration.ofMillis(50));
      pgbell.start();
      // The first session only probes whether LISTEN works.
      Set<String> sessions = new HashSet<>();
      Waiting.await()
          .pollInterval(Duration.ofMillis(5))
          .until(() -> {
            sessions.addAll(
                db.column(
                    "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'pgbell listener'"));
            return sessions.size() > 1;
          });
    }
    eventually(() -> assertThat(connections()).isEmpty());
  }

  @Test
  void aWriteThatTheClientSentTwiceCountsAsUnanswered() {
    HttpProxy proxy = sandbox.proxySearch();
    TcpProxy alias = sandbox.own(new TcpProxy(proxy.url().getHost(), proxy.url().getPort()));
    RestClient client =
        sandbox.own(
            RestClient.builder(
                    HttpHost.create(proxy.url().toString()),
                    new HttpHost("127.0.0.1", alias.port()))
                .build());
    Sink sink =
        new ElasticsearchSink(
            new SearchConfig(List.of(), null, null, sandbox.search().prefix(), null), client);
    sink.create(Samples.FIRST, Samples.LAYOUT);
    List<Write> writes = List.of(Samples.put("1", 2));

    proxy.loseNextReply(HttpProxy.Request::isBulk);
    Samples.assertFails(SinkException.Kind.UNANSWERED, () -> sink.write(Samples.FIRST, writes));
    assertThat(proxy.requests()).filteredOn(HttpProxy.Request::isBulk).hasSize(2);
    assertThat(sink.write(Samples.FIRST, writes)).containsExactly(Outcome.APPLIED);
  }

  @Test
  void theApplicationsOpenTransactionIsNotCommitted() throws SQLException {
    DataSource source = sandbox.own(new PlainPool(db.address())).dataSource();
    try (Connection connection = source.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute("DELETE FROM book");
    }
    Pgbell pgbell =
        sandbox.own(
            Pgbell.builder().dataSource(source).index("books", BOOKS.sinkTable("flat")).build());
    assertThatThrownBy(pgbell::migrate)
        .hasMessageContaining("inside the application's transaction");
    assertThat(db.number("SELECT count(*) FROM book")).isEqualTo(2);
  }

  @Test
  void codeIsHeldToTheRulesOfTheFile() {
    Path file = sandbox.configure("indexes: {books: {table: book}}");
    Map.of(
            Pgbell.builder().index("books", BOOKS),
                "\"postgres\" is missing under Pgbell.builder()",
            Pgbell.builder().file(file).index("books", BOOKS), "\"books\" appears twice",
            Pgbell.builder().file(file).index("Books", BOOKS), "cannot name an index",
            Pgbell.builder().file(file).index("b", BOOKS.version("v")),
                "\"version\" does not go with \"embed\"",
            Pgbell.builder().file(file).index("b", BOOKS.set("were", "x")),
                "Did you mean \"where\"?",
            Pgbell.builder().file(file).index("b", BOOKS.set("id", Duration.ZERO)),
                "cannot hold a java.time.Duration",
            Pgbell.builder().file(file).index("b", BOOKS.transform("t", Map.of("api_key", "k"))),
                "looks like a secret",
            Pgbell.builder()
                    .file(file)
                    .index("b", BOOKS.transform("t", Map.of("url", "http://u:p@host"))),
                "looks like a secret")
        .forEach((builder, message) ->
            assertThatThrownBy(builder::build)
                .isInstanceOf(PgbellException.class)
                .hasMessageContaining(message));
  }

  private List<String> connections() {
    return db.column(
        "SELECT application_name FROM pg_stat_activity WHERE datname = current_database() AND application_name LIKE 'pgbell%'");
  }
}
