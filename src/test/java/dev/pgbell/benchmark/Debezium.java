package dev.pgbell.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.JarCli;
import dev.pgbell.testing.PostgresAddress;
import dev.pgbell.testing.Unchecked;
import dev.pgbell.testing.Waiting;
import java.nio.file.Files;
import java.nio.file.Path;
import tools.jackson.databind.JsonNode;

/** Runs {@link DebeziumPeer} on the shop's products, in the heap that pgbell gets. */
final class Debezium implements AutoCloseable {
  private static final String POM = "src/test/resources/debezium/pom.xml";

  /** The defaults poll every 500 ms, in batches of 2,048. */
  @SuppressWarnings("InlineFormatString")
  private static final String PROPERTIES =
      """
      name=peer
      connector.class=io.debezium.connector.postgresql.PostgresConnector
      offset.storage=org.apache.kafka.connect.storage.MemoryOffsetBackingStore
      database.hostname=%s
      database.port=%d
      database.dbname=%s
      database.user=%s
      database.password=%s
      topic.prefix=shop
      plugin.name=pgoutput
      slot.name=peer
      publication.name=peer
      publication.autocreate.mode=filtered
      table.include.list=public.product
      tombstones.on.delete=false
      poll.interval.ms=1
      max.batch.size=6000
      max.queue.size=24000
      """;

  private final Rig rig;
  private final Process process;

  /** Returns once the first load is searchable. */
  Debezium(Rig rig, String classPath, JsonNode mappings) {
    this.rig = rig;
    PostgresAddress root = rig.servers().postgres();
    Path properties =
        rig.sandbox()
            .write(
                "peer.properties",
                PROPERTIES.formatted(
                    root.host(),
                    root.port(),
                    rig.db().address().database(),
                    root.user(),
                    root.password()));
    Replay.createIndex(rig.search(), Workload.INDEX, mappings);
    Path output = rig.sandbox().folder().resolve("peer.log");
    process =
        start(
            output,
            JarCli.JAVA.toString(),
            Rig.HEAP,
            "-classpath",
            "target/test-classes" + java.io.File.pathSeparator + classPath,
            DebeziumPeer.class.getName(),
            properties.toString(),
            rig.search().url() + "/" + rig.search().prefix() + Workload.INDEX);
    Waiting.await()
        .atMost(Rig.LONGEST_STEP)
        .failFast(() -> assertThat(process.isAlive()).as(Files.readString(output)).isTrue())
        .until(() -> Files.readAllLines(output).contains(DebeziumPeer.LOADED));
  }

  /** Has Maven fetch Debezium. */
  static String classPath(Path folder) {
    Path file = folder.resolve("peer.classpath");
    Path output = folder.resolve("maven.log");
    return Unchecked.get(() -> {
      int status = start(output, "mvn", "-q", "-f", POM, "-Dmdep.outputFile=" + file).waitFor();
      assertThat(status).as(Files.readString(output)).isZero();
      return Files.readString(file);
    });
  }

  ProcessHandle process() {
    return process.toHandle();
  }

  private static Process start(Path output, String... command) {
    return Unchecked.get(() ->
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start());
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
    Waiting.await()
        .ignoreExceptions()
        .untilAsserted(() -> rig.superuser().execute("SELECT pg_drop_replication_slot('peer')"));
    rig.superuser().execute("DROP PUBLICATION peer");
  }
}
