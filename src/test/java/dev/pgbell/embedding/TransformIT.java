package dev.pgbell.embedding;

import static dev.pgbell.testing.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgbell.Definition;
import dev.pgbell.Pgbell;
import dev.pgbell.PgbellBuilder;
import dev.pgbell.spi.Document;
import dev.pgbell.spi.Transform;
import dev.pgbell.testing.Cli;
import dev.pgbell.testing.Command;
import dev.pgbell.testing.Database;
import dev.pgbell.testing.InProcessCli;
import dev.pgbell.testing.JarCli;
import dev.pgbell.testing.Sandbox;
import dev.pgbell.testing.Search;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TransformIT {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final Definition NOTES =
      Definition.table("note").version("row_version").transform("edit");

  @AutoClose final Sandbox sandbox = Sandbox.create();
  final Database db = sandbox.db();
  final Search search = sandbox.search();

  @BeforeEach
  void createTable() {
    db.execute(
        """
        CREATE TABLE note (id int PRIMARY KEY, body text, amount numeric);
        INSERT INTO note VALUES (1, 'keep', 0.10000000000000000000001), (2, 'hide', 2), (3, 'reject', 3), (4, NULL, 4), (5, 'later', 5)\
        """);
  }

  @Test
  void documentsAreChangedDroppedParkedAndRetried() throws Exception {
    AtomicBoolean down = new AtomicBoolean();
    Set<String> hidden = ConcurrentHashMap.newKeySet();
    hidden.add("hide");
    Transform edit =
        batch -> {
          if (down.get()) {
            throw new IOException("the service is down");
          }
          for (Document note : batch) {
            String body = note.source().get("body").stringValue();
            note.source()
                .put("body", body.toUpperCase(Locale.ROOT) + note.id())
                .remove("row_version");
            if (hidden.contains(body)) {
              note.drop();
            } else if (body.equals("reject")) {
              note.reject("it asks for it");
            }
          }
        };
    Pgbell pgbell = sandbox.own(builder().index("notes", NOTES).transform("edit", edit).build());
    assertThat(pgbell.operations().preview("notes").document("1").get("body").asString())
        .isEqualTo("KEEP1");
    assertThat(pgbell.operations().preview("notes").document(null).get("body").asString())
        .isEqualTo("KEEP1");
    assertThatThrownBy(() -> pgbell.operations().preview("notes").document("2"))
        .hasMessageContaining("A transform drops it");
    pgbell.migrate();
    pgbell.start();

    assertThat(pgbell.await(PATIENCE)).isEqualTo(2);
    assertThat(bodies()).containsExactly("KEEP1", "LATER5");
    assertThat(search.request("GET", "/{prefix}notes/_source/1").body())
        .contains("0.10000000000000000000001", "row_version");
    assertThat(pgbell.operations().parked("notes", 10))
        .extracting(parked -> parked.id() + " " + parked.reason())
        .satisfiesExactlyInAnyOrder(
            reason ->
                assertThat(reason)
                    .isEqualTo("3 The transform \"edit\" rejected it: it asks for it"),
            reason -> assertThat(reason).startsWith("4 ").contains("NullPointerException"));

    down.set(true);
    db.execute("UPDATE note SET body = (ARRAY['hide', 'b', 'c', 'd'])[id] WHERE id < 5");
    eventually(() ->
        assertThat(pgbell.status().indexes().get(0).advice())
            .anyMatch(advice -> advice.contains("the service is down")));
    down.set(false);
    assertThat(pgbell.await(PATIENCE)).isZero();
    assertThat(bodies()).containsExactly("B2", "C3", "D4", "LATER5");
    assertThat(pgbell.verify("notes").differences()).isZero();

    // No row changes, so the delete and the write each have the version that is stored.
    hidden.add("later");
    hidden.remove("hide");
    assertThat(pgbell.repair("notes").report())
        .contains("1 missing, 0 stale, 0 duplicated, 1 left over");
    assertThat(bodies()).containsExactly("HIDE1", "B2", "C3", "D4");
  }

  @Test
  void aValueOfTheWrongTypeParksItsDocumentAlone() throws Exception {
    db.execute("UPDATE note SET body = id WHERE id <> 3");
    Transform twice =
        batch ->
            batch.forEach(
                note -> note.source().put("amount", 2 * note.source().get("body").asInt()));
    Pgbell pgbell = sandbox.own(builder().index("notes", NOTES).transform("edit", twice).build());
    pgbell.migrate();
    pgbell.start();

    assertThat(pgbell.await(PATIENCE)).isEqualTo(1);
    assertThat(bodies()).containsExactly("1", "2", "4", "5");
  }

  @Test
  void aSlowTransformGetsSmallerBatchesAndHoldsNoLock() throws Exception {
    db.execute("INSERT INTO note SELECT n, 'bulk' FROM generate_series(6, 300) n");
    AtomicBoolean stallNext = new AtomicBoolean();
    List<Integer> sizes = new CopyOnWriteArrayList<>();
    Transform slow =
        batch -> {
          sizes.add(batch.size());
          if (stallNext.getAndSet(false)) {
            db.execute("SET lock_timeout = '30s'; ALTER TABLE note ADD COLUMN unused int");
            // The slowness under test: longer than a page may wait to be sent.
            TimeUnit.MILLISECONDS.sleep(10_100);
            batch.forEach(note -> note.source().put("body", "too old"));
          }
        };
    Pgbell pgbell = sandbox.own(builder().index("notes", NOTES).transform("edit", slow).build());
    pgbell.migrate();
    pgbell.operations().runOnce(false);
    sizes.clear();
    stallNext.set(true);
    pgbell.operations().resyncWhere("notes", "id > 5");

    assertThat(sizes.get(1)).isLessThan(sizes.get(0));
    assertThat(bodies()).hasSize(300).doesNotContain("too old");
  }

  @Test
  void aGatewayWithoutTheTransformLeavesItsIndexToOthers() throws Exception {
    Pgbell able =
        sandbox.own(
            builder()
                .index("notes", NOTES)
                .transform(
                    "edit", batch -> batch.forEach(note -> note.source().put("body", "edited")))
                .build());
    able.migrate();
    able.operations().runOnce(false);

    sandbox.configure("indexes: {plain: {table: note, columns: [body]}}");
    Command unable = new JarCli(sandbox).start("run", "--migrate");
    for (String body : List.of("first", "second")) {
      db.execute("INSERT INTO note SELECT max(id) + 1, ? FROM note", body);
      long id = db.number("SELECT max(id) FROM note");
      eventually(
          () -> assertThat(search.source("plain", id).get("body").asString()).isEqualTo(body));
    }
    assertThat(unable.err()).containsOnlyOnce("It needs the plugin \"edit\"");
    assertThat(bodies()).hasSize(5);
    assertThat(able.status().indexes().get(0))
        .satisfies(notes -> {
          assertThat(notes.backlog()).isEqualTo(2);
          assertThat(notes.state()).isNotEqualTo("failing");
        });

    able.start();
    eventually(() -> assertThat(bodies()).hasSize(7).containsOnly("edited"));
  }

  @Test
  void aPluginIsLoadedFromItsJar() throws IOException {
    Path source =
        sandbox.write(
            "Stamp.java",
            """
            import tools.jackson.databind.node.ObjectNode;
            import dev.pgbell.spi.*;

            public class Stamp implements Plugin {
              public static class Unbundled extends Stamp {
                static class NotInTheJar {}
                static final Object HELPER = new NotInTheJar();
              }

              public String name() { return "stamp"; }

              public Transform open(ObjectNode settings, ObjectNode options) {
                int length = settings.get("password").asString().length();
                return batch -> batch.forEach(note -> note.source().put(options.get("field").asString(), length));
              }
            }\
            """);
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", source.toString()))
        .isZero();
    pack("stamp.jar", "Stamp");
    pack("unbundled.jar", "Stamp$Unbundled", "Stamp");
    Cli pgbell = new InProcessCli(sandbox);
    String indexes = "indexes: {notes: {table: note, plugins: [stamp: {field: stamped}]}}\n";

    sandbox.configure(indexes);
    assertThat(pgbell.run("run", "--migrate", "--once").hasStatus(2).err())
        .contains("Name its \"jar\"");
    sandbox.configure(indexes + "plugins: {stamp: {jar: stmap.jar}}");
    assertThat(pgbell.run("run", "--once").hasStatus(2).err()).contains("stmap.jar does not exist");
    sandbox.configure(indexes + "plugins: {stamp: {jar: unbundled.jar}}");
    assertThat(pgbell.run("run", "--once").hasStatus(2).err())
        .contains("NotInTheJar", "Compile it against");
    sandbox.configure(indexes + "plugins: {stamp: {jar: stamp.jar, password: hunter2}}");
    pgbell.ok("run", "--once");

    assertThat(search.source("notes", 1).get("stamped").asInt()).isEqualTo(7);
    assertThat(db.text("SELECT plan::text FROM pgbell.definition"))
        .contains("stamped")
        .doesNotContain("hunter2");
  }

  /** The first class is the plugin. */
  private void pack(String file, String... classes) throws IOException {
    try (JarOutputStream jar =
        new JarOutputStream(Files.newOutputStream(sandbox.folder().resolve(file)))) {
      for (String name : classes) {
        jar.putNextEntry(new JarEntry(name + ".class"));
        Files.copy(sandbox.folder().resolve(name + ".class"), jar);
      }
      jar.putNextEntry(new JarEntry("META-INF/services/dev.pgbell.spi.Plugin"));
      jar.write(classes[0].getBytes(UTF_8));
    }
  }

  private PgbellBuilder builder() {
    return Pgbell.builder()
        .postgres(db.address().url())
        .elasticsearch(search.url().toString())
        .prefix(search.prefix());
  }

  private List<String> bodies() {
    return search.documents("notes").values().stream()
        .map(note -> note.get("body").asString())
        .toList();
  }
}
