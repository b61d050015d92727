package dev.pgbell.testing;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;

/** A real PostgreSQL on loopback, from the Maven artifact that {@code -Dpostgres.version} picks. */
public final class LocalPostgres implements AutoCloseable {
  /** Commits that survive a crash. Both settings are otherwise off, for speed. */
  public static final Map<String, String> DURABLE =
      Map.of("fsync", "on", "synchronous_commit", "on");

  static {
    // The library unpacks once for each JVM, so the binaries must outlive the first server.
    System.setProperty("ot.epg.working-dir", Scratch.newFolder("postgres-binaries").toString());
  }

  private final Path folder = Scratch.newFolder("postgres");
  private final Path data = folder.resolve("data");
  private final Path log = folder.resolve("server.log");
  private final PostgresAddress superuser;
  private final Map<String, String> settings;
  private EmbeddedPostgres running;

  private LocalPostgres(Map<String, String> settings, String password) {
    this.settings = settings;
    this.superuser =
        new PostgresAddress("127.0.0.1", Scratch.freePort(), "postgres", "postgres", password);
  }

  /** Starts a new cluster with these server settings. */
  public static LocalPostgres start(Map<String, String> settings) {
    LocalPostgres server =
        Scratch.closeAtExit(new LocalPostgres(settings, UUID.randomUUID().toString()));
    server.restart();
    server.requirePasswords();
    return server;
  }

  public PostgresAddress superuser() {
    return superuser;
  }

  public DataFolder files() {
    return new DataFolder(data);
  }

  /**
   * Starts a second server on a copy of this one's files, with these files added. This one
   * restarts.
   */
  public LocalPostgres startCopy(Map<String, String> addedFiles) {
    LocalPostgres copy = Scratch.closeAtExit(new LocalPostgres(settings, superuser.password()));
    stop();
    DataFolder.copy(data, copy.data);
    addedFiles.forEach(
        (name, text) -> Unchecked.run(() -> Files.writeString(copy.data.resolve(name), text)));
    restart();
    copy.restart();
    return copy;
  }

  public String log() {
    return Unchecked.get(() -> Files.readString(log));
  }

  /** Stops the server if it runs, and starts it with the same port and data. */
  public synchronized void restart() {
    stop();
    EmbeddedPostgres.Builder builder =
        EmbeddedPostgres.builder()
            .setDataDirectory(data)
            .setCleanDataDirectory(false)
            .setRegisterShutdownHook(false)
            .setPort(superuser.port())
            .setPGStartupWait(Duration.ofSeconds(60))
            .setOutputRedirector(Redirect.appendTo(log.toFile()))
            .setErrorRedirector(Redirect.appendTo(log.toFile()))
            .setConnectConfig("password", superuser.password())
            .setServerConfig("listen_addresses", superuser.host())
            .setServerConfig("unix_socket_directories", "")
            // Shared memory that is a file in the data folder cannot be left behind by a kill.
            .setServerConfig("dynamic_shared_memory_type", "mmap")
            .setServerConfig("password_encryption", "scram-sha-256");
    settings.forEach(builder::setServerConfig);
    try {
      running = builder.start();
    } catch (IOException | IllegalStateException e) {
      throw new IllegalStateException(
          "PostgreSQL did not start:\n" + (Files.exists(log) ? log() : ""), e);
    }
  }

  /** A clean shutdown. */
  public synchronized void stop() {
    if (running != null) {
      Unchecked.run(running::close);
      running = null;
    }
  }

  /** {@code kill -9} of every process of the server, so that a restart runs crash recovery. */
  public synchronized void kill() {
    Path pidFile = data.resolve("postmaster.pid");
    long pid = Long.parseLong(Unchecked.get(() -> Files.readAllLines(pidFile)).get(0));
    Processes.killFamily(ProcessHandle.of(pid).orElseThrow());
    Unchecked.run(() -> Files.delete(pidFile));
    // Releases the library's lock on the data folder.
    stop();
  }

  @Override
  public synchronized void close() {
    stop();
    Scratch.delete(folder);
  }

  /** The library's cluster trusts everyone, which would leave passwords untested. */
  private void requirePasswords() {
    try (Session session = superuser.connect()) {
      session.execute("ALTER ROLE postgres PASSWORD '" + superuser.password() + "'");
      String rules =
          """
          host all         all 127.0.0.1/32 scram-sha-256
          host replication all 127.0.0.1/32 scram-sha-256
          """;
      Unchecked.run(() -> Files.writeString(data.resolve("pg_hba.conf"), rules));
      String loadTime = "SELECT pg_conf_load_time()::text";
      String before = session.text(loadTime);
      session.execute("SELECT pg_reload_conf()");
      Waiting.await().until(() -> !session.text(loadTime).equals(before));
    }
  }
}
