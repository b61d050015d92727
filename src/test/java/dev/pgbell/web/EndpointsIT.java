package dev.pgbell.web;

import static dev.pgbell.testing.Json.json;
import static dev.pgbell.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Cli;
import dev.pgbell.testing.Command;
import dev.pgbell.testing.Database;
import dev.pgbell.testing.Fault;
import dev.pgbell.testing.HttpProxy;
import dev.pgbell.testing.InProcessCli;
import dev.pgbell.testing.JarCli;
import dev.pgbell.testing.Program;
import dev.pgbell.testing.Sandbox;
import dev.pgbell.testing.TcpProxy;
import dev.pgbell.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class EndpointsIT {
  private static final String NOTES = "{index=\"notes\"}";

  @AutoClose final Sandbox sandbox = Sandbox.create();
  final Database db = sandbox.db();
  final Cli pgbell = new InProcessCli(sandbox);
  final Endpoints http = new Endpoints();

  @Test
  void healthAndMetricsFollowDelivery() {
    sandbox.useGrantedRole();
    HttpProxy search = sandbox.proxySearch();
    configure("{address: '127.0.0.1:%d', max_lag: 500ms}");
    Command gateway = pgbell.start("run", "--migrate");
    http.awaitHealth(200, "Search is up to date");
    assertThat(pgbell.ok("status").out())
        .contains("1 gateway alive", "process " + ProcessHandle.current().pid());
    assertThat(pgbell.run("run").hasStatus(1).err())
        .contains("Cannot listen on 127.0.0.1:" + http.port());

    sandbox
        .search()
        .request("PUT", "/{prefix}notes/_doc/2?version_type=external&version=999999999999", "{}")
        .ok();
    Fault refusal = search.refuseNext(HttpProxy.Request::isBulk, 503);
    db.execute("INSERT INTO note VALUES (2, 'new')");
    refusal.awaitRequest();
    eventually(() ->
        assertThat(http.metrics()).containsEntry("pgbell_delivery_lag_seconds_count" + NOTES, 1.0));
    http.awaitHealth(200, "Search is up to date");

    Fault slow = search.holdEvery(HttpProxy.Request::isBulk);
    db.execute("INSERT INTO note VALUES (3, 'late'), (4, 'late')");
    http.awaitHealth(503, "no delivery has failed");
    assertThat(http.get("/live").statusCode()).isEqualTo(200);
    assertThat(http.metrics())
        .containsEntry("pgbell_healthy", 0.0)
        .containsEntry("pgbell_backlog_references" + NOTES, 2.0)
        .hasEntrySatisfying(
            "pgbell_oldest_reference_age_seconds" + NOTES,
            age -> assertThat(age).isGreaterThan(0.5));

    slow.release();
    http.awaitHealth(200, "Search is up to date");
    assertThat(http.metrics())
        .containsEntry("pgbell_gateways", 1.0)
        .containsEntry("pgbell_delivery_errors_total" + NOTES, 1.0)
        .containsEntry("pgbell_conflicts_total" + NOTES, 1.0)
        .containsEntry("pgbell_delivery_lag_seconds_count" + NOTES, 3.0)
        .hasEntrySatisfying(
            "pgbell_delivery_lag_seconds_sum" + NOTES, sum -> assertThat(sum).isGreaterThan(1.0))
        .hasEntrySatisfying(
            "pgbell_documents_sent_total" + NOTES,
            sent -> assertThat(sent).isGreaterThanOrEqualTo(5));
    // The gateway's own file is now the outdated one.
    sandbox.configure("indexes: {notes: {table: note, columns: [id]}}");
    assertThat(pgbell.ok("migrate").out()).contains("Updated the triggers of 1 table.");
    pgbell.ok("rebuild", "notes");

    slow = search.holdEvery(HttpProxy.Request::isBulk);
    db.execute("INSERT INTO note VALUES (6, 'after')");
    http.awaitHealth(503, "no delivery has failed");
    assertThat(http.metrics()).containsEntry("pgbell_rebuild_needed" + NOTES, 0.0);
    slow.release();
    http.awaitHealth(200, "Search is up to date");

    assertThat(http.send("POST", "/health", "").statusCode()).isEqualTo(405);
    assertThat(http.send("HEAD", "/health", "").statusCode()).isEqualTo(200);
    assertThat(http.get("/Reply.class").statusCode()).isEqualTo(404);

    gateway.stop().ok();
    assertThat(pgbell.ok("status").out()).contains("No gateway is running");
  }

  @Test
  void theJarAnswersWhilePostgresIsAwayAndLogsItOnceAsJson() {
    TcpProxy postgres = sandbox.proxyPostgres();
    configure("%d");
    pgbell.ok("run", "--migrate", "--once");
    postgres.cut();
    Cli jar = new JarCli(sandbox).withEnv("PGBELL_LOG_FORMAT", "json");
    Command gateway = jar.start("run");
    http.awaitHealth(503, "Cannot connect to PostgreSQL");
    assertThat(http.get("/live").statusCode()).isEqualTo(200);
    postgres.heal();
    http.awaitHealth(200, "Search is up to date");
    int before = (int) gateway.err().lines().count();

    postgres.cut();
    db.execute("INSERT INTO note VALUES (2, 'meanwhile')");
    http.awaitHealth(503, "PostgreSQL");
    assertThat(http.metrics())
        .containsEntry("pgbell_status_readable", 0.0)
        .doesNotContainKey("pgbell_backlog_references" + NOTES);
    assertThat(http.get("/live").statusCode()).isEqualTo(200);
    eventually(() -> assertThat(gateway.err().lines().skip(before)).isNotEmpty());
    postgres.heal();
    eventually(() ->
        assertThat(gateway.err().lines().skip(before))
            .anyMatch(line -> line.contains("working again")));

    assertThat(gateway.err().lines().skip(before).map(line -> json(line).path("level").asString()))
        .as(gateway.err())
        .containsExactly("WARN", "INFO");
    assertThat(gateway.stop().ok().err().lines())
        .allSatisfy(
            line -> assertThat(Instant.parse(json(line).path("time").asString())).isInThePast());
    assertThat(
            json(jar.run("run", "-c", "absent.yml").hasStatus(2).err()).path("message").asString())
        .contains("absent.yml does not exist");
  }

  @Test
  void promtoolAcceptsTheMetricsAndTheAlertRules() throws IOException {
    Program promtool = Program.named("promtool");
    promtool.run("check", "rules", "deploy/alerts.yml").ok();
    promtool.run("test", "rules", "src/test/resources/alerts-test.yml").ok();

    HttpProxy search = sandbox.proxySearch();
    configure("%d");
    Fault load = search.holdEvery(HttpProxy.Request::isBulk);
    pgbell.start("run", "--migrate");
    load.awaitRequest();
    Waiting.await()
        .until(() -> http.metrics().containsKey("pgbell_rebuild_progress_ratio" + NOTES));
    String metrics = http.get("/metrics").body();
    load.release();

    Program.named("sh")
        .run(
            "-c",
            "\"$0\" check metrics < \"$1\"",
            promtool.path().toString(),
            sandbox.write("metrics", metrics).toString())
        .ok();
    for (String file : List.of("deploy/alerts.yml", "docs/operating.md")) {
      assertThat(
              Pattern.compile("pgbell_(?!verify)[a-z_]+")
                  .matcher(Files.readString(Path.of(file)))
                  .results())
          .isNotEmpty()
          .allSatisfy(name -> assertThat(metrics).contains("# TYPE " + name.group() + " "));
    }
  }

  private void configure(String httpValue) {
    db.execute(
        "CREATE TABLE note (id int PRIMARY KEY, body text); INSERT INTO note VALUES (1, 'first')");
    sandbox.configure(
        "http: " + httpValue.formatted(http.port()) + "\nindexes: {notes: {table: note}}\n");
  }
}
