package dev.pgbell.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A real PgBouncer in transaction mode, which hands its server connections round in turn. */
public final class PgBouncer implements AutoCloseable {
  private final Path folder = Scratch.newFolder("pgbouncer");
  private final PostgresAddress address;
  private final Process process;

  private PgBouncer(Program program, PostgresAddress server) throws IOException {
    address =
        new PostgresAddress(
            "127.0.0.1", Scratch.freePort(), server.database(), server.user(), server.password());
    Files.writeString(
        folder.resolve("users"), "\"%s\" \"%s\"\n".formatted(server.user(), server.password()));
    Files.writeString(
        folder.resolve("pgbouncer.ini"),
        """
        [databases]
        * = host=%s port=%d
        [pgbouncer]
        listen_addr = 127.0.0.1
        listen_port = %d
        unix_socket_dir =
        auth_type = scram-sha-256
        auth_file = users
        pool_mode = transaction
        server_round_robin = 1
        """
            .formatted(server.host(), server.port(), address.port()));
    Unprivileged.handOver(folder);
    List<String> command = new ArrayList<>(Unprivileged.commandPrefix());
    command.addAll(List.of(program.path().toString(), "pgbouncer.ini"));
    process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile())
            .start();
  }

  /** For this one role. The test is skipped where PgBouncer is not installed. */
  public static PgBouncer inFrontOf(PostgresAddress server) {
    Program program = Program.named("pgbouncer");
    PgBouncer pooler = Scratch.closeAtExit(Unchecked.get(() -> new PgBouncer(program, server)));
    Waiting.eventually(
        () -> assertThat(Files.readString(pooler.folder.resolve("log"))).contains("process up"));
    return pooler;
  }

  public PostgresAddress address() {
    return address;
  }

  @Override
  public void close() {
    Processes.killFamily(process.toHandle());
    Scratch.delete(folder);
  }
}
