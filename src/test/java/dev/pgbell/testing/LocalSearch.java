package dev.pgbell.testing;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A real Elasticsearch or OpenSearch on loopback, unpacked from a Maven artifact. */
public final class LocalSearch implements AutoCloseable {
  /** Starts sooner, at the price of top speed. */
  public static final String QUICK_START = "-Xms768m -Xmx768m -XX:TieredStopAtLevel=1";

  private final Path folder = Scratch.newFolder("search");
  private final Path home = folder.resolve("home");
  private final Path log = folder.resolve("server.log");
  private final URI url = URI.create("http://127.0.0.1:" + Scratch.freePort());
  private final ProcessBuilder launcher = new ProcessBuilder();
  private Process running;

  private LocalSearch() {}

  public static LocalSearch start(SearchDistribution distribution) {
    return start(distribution, QUICK_START);
  }

  /** Starts a new node. Each setting is {@code name=value}. */
  public static LocalSearch start(
      SearchDistribution distribution, String jvmOptions, String... settings) {
    LocalSearch server = Scratch.closeAtExit(new LocalSearch());
    Unchecked.run(() -> server.install(distribution, jvmOptions, List.of(settings)));
    server.restart();
    return server;
  }

  public URI url() {
    return url;
  }

  public String log() {
    return Unchecked.get(() -> Files.readString(log));
  }

  /** Stops the server if it runs, and starts it with the same port and data. */
  public void restart() {
    Process process = launch();
    Search search = new Search(url, "");
    Waiting.await()
        .atMost(Duration.ofMinutes(3))
        .pollInterval(Duration.ofMillis(100))
        .ignoreExceptions()
        .until(
            () ->
                !process.isAlive()
                    || search
                            .request("GET", "/_cluster/health?wait_for_status=yellow&timeout=1s")
                            .status()
                        == 200);
    if (!process.isAlive()) {
      throw new IllegalStateException("The search server did not start:\n" + log());
    }
  }

  /** A clean shutdown. */
  public synchronized void stop() {
    if (running != null) {
      List<ProcessHandle> family = Processes.family(running.toHandle());
      running.destroy();
      Processes.awaitEnd(family);
      running = null;
    }
  }

  /** {@code kill -9} of the server and its launcher. */
  public synchronized void kill() {
    if (running != null) {
      List<ProcessHandle> family = Processes.family(running.toHandle());
      Processes.killFamily(running.toHandle());
      for (ProcessHandle killed : family) {
        // Elasticsearch attaches an agent to itself, through a socket whose place is fixed.
        Scratch.delete(Path.of("/tmp", ".java_pid" + killed.pid()));
      }
      running = null;
    }
  }

  @Override
  public synchronized void close() {
    kill();
    Scratch.delete(folder);
  }

  private synchronized Process launch() {
    stop();
    running = Unchecked.get(launcher::start);
    return running;
  }

  private synchronized void install(
      SearchDistribution distribution, String jvmOptions, List<String> extraSettings)
      throws IOException {
    distribution.unpack(home);
    Path temp = Files.createDirectory(folder.resolve("tmp"));
    Path java =
        Unprivileged.reachable(JavaHomes.atLeast(distribution.oldestJava()), folder.resolve("jdk"));
    Unprivileged.handOver(folder);

    List<String> settings = new ArrayList<>(distribution.settings());
    settings.addAll(
        List.of("network.host=127.0.0.1", "http.port=" + url.getPort(), "transport.port=0"));
    settings.addAll(extraSettings);
    List<String> command = new ArrayList<>(Unprivileged.commandPrefix());
    command.add(home.resolve("bin").resolve(distribution.product()).toString());
    settings.forEach(setting -> command.add("-E" + setting));
    launcher
        .command(command)
        .directory(home.toFile())
        .redirectErrorStream(true)
        .redirectOutput(Redirect.appendTo(log.toFile()));

    String prefix = distribution.isOpenSearch() ? "OPENSEARCH_" : "ES_";
    Map<String, String> environment = launcher.environment();
    environment.keySet().removeIf(name -> name.startsWith(prefix));
    environment.put(prefix + "JAVA_HOME", java.toString());
    environment.put(prefix + "JAVA_OPTS", jvmOptions + " -XX:-AlwaysPreTouch");
    environment.put(prefix + "TMPDIR", temp.toString());
    // Each of the launcher's JVMs would otherwise leave files in /tmp.
    environment.put("JDK_JAVA_OPTIONS", "-XX:-UsePerfData -Djava.io.tmpdir=" + temp);
  }
}
