package dev.pgbell.faults;

import static dev.pgbell.testing.HttpProxy.bulkWith;
import static dev.pgbell.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Cli;
import dev.pgbell.testing.Database;
import dev.pgbell.testing.Fault;
import dev.pgbell.testing.InProcessCli;
import dev.pgbell.testing.JarCli;
import dev.pgbell.testing.Json;
import dev.pgbell.testing.Sandbox;
import dev.pgbell.testing.Search;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParkingIT {
  private static final String LONG_ID = "x".repeat(513);

  @AutoClose final Sandbox sandbox = Sandbox.create();
  final Database db = sandbox.db();
  final Search search = sandbox.search();
  final Cli pgbell = new InProcessCli(sandbox);

  @BeforeEach
  void createNotes() {
    db.execute(
        "CREATE TABLE note (id text PRIMARY KEY, stars text DEFAULT '1', parts integer DEFAULT 1, body text)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "version: row_version"})
  void badDocumentsWaitWithTheirReasonsWhileTheRestOfTheirBatchArrives(String version) {
    Fault sizeLimit = sandbox.proxySearch().refuseEvery(bulkWith("too wide"), 413);
    load(version);
    pgbell.start("run");

    db.execute(
        """
        INSERT INTO note (id) SELECT generate_series(1, 200);
        UPDATE note SET stars = 'many' WHERE id IN ('7', '8');
        UPDATE note SET parts = 0 WHERE id = '70';
        UPDATE note SET body = 'too wide' WHERE id = '170';
        INSERT INTO note (id) VALUES (repeat('x', 512)), (repeat('x', 513))
        """);

    eventually(() -> assertThat(parked()).containsOnlyKeys("7", "8", "70", "170", LONG_ID));
    eventually(() -> assertThat(search.count("notes")).isEqualTo(197));
    Map<String, String> reasons = parked();
    assertThat(reasons.get("7")).contains("many");
    assertThat(reasons.get("70")).contains("division by zero");
    assertThat(reasons.get("170")).contains("too large");
    assertThat(reasons.get(LONG_ID)).contains("512 bytes");
    assertThat(pgbell.ok("parked", "list").out())
        .contains("division by zero", "5 parked documents");

    // Leaves the retry as the only thing that can deliver 170.
    eventually(() -> assertThat(db.rows("SELECT FROM pgbell.staging")).isEmpty());
    sizeLimit.release();
    pgbell.run("parked", "retry").hasStatus(1);
    assertThat(parked()).containsOnlyKeys("7", "8", "70", LONG_ID);

    db.execute(
        """
        UPDATE note SET stars = '5', parts = 1 WHERE id IN ('7', '70');
        DELETE FROM note WHERE id = '8';
        UPDATE note SET id = 'short' WHERE length(id) = 513
        """);
    eventually(() -> assertThat(parked()).isEmpty());
    eventually(() ->
        Oracle.assertHolds(
            search, "notes", db, "SELECT id, stars, body, 100 / parts AS share FROM note"));
  }

  @Test
  void whatIsPastASizeLimitIsRefusedInASmallHeap() throws IOException {
    Cli small = new JarCli(sandbox);
    load("");
    db.execute(
        """
        INSERT INTO note (id, body) VALUES
          ('fits', repeat('x', (32 << 20) - 100)), ('over', repeat('x', 32 << 20)),
          ('above the heap', repeat('x', 270 << 20)), ('small', 'x')
        """);

    assertThat(small.run("run", "--once").hasStatus(1).err()).doesNotContain("OutOfMemory");

    assertThat(parked())
        .containsOnlyKeys("over", "above the heap")
        .allSatisfy((id, reason) -> assertThat(reason).contains("the limit is 32 MB"));
    assertThat(search.count("notes")).isEqualTo(2);

    Path huge = sandbox.write("huge.yml", "indexes:\n");
    try (RandomAccessFile file = new RandomAccessFile(huge.toFile(), "rw")) {
      file.setLength(1L << 30);
    }
    assertThat(small.run("check", "-c", huge.toString()).hasStatus(2).err())
        .contains("huge.yml")
        .doesNotContain("OutOfMemory");
  }

  private void load(String version) {
    sandbox.configure(
        """
        indexes:
          notes:
            table: note
            columns: [id, stars, body]
            fields: {share: {sql: 100 / note.parts}}
            mappings: {properties: {stars: {type: integer}, body: {type: text, index: false}}}
            %s
        """
            .formatted(version));
    pgbell.ok("run", "--migrate", "--once");
  }

  private Map<String, String> parked() {
    Map<String, String> reasons = new HashMap<>();
    Json.json(pgbell.ok("parked", "list", "--json").out())
        .forEach(document ->
            reasons.put(document.get("id").asString(), document.get("reason").asString()));
    return reasons;
  }
}
