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

  private static final String KEY_STORE = "http.p12";
  private static final String KEY_STORE_PASSWORD = "for-tests";

  private final Path folder = Scratch.newFolder("search");
  private final Path home = folder.resolve("home");
  private final Path log = folder.resolve("server.log");
  private final URI url;
  private final ProcessBuilder launcher = new ProcessBuilder();
  private Process running;

  private LocalSearch(String scheme) {
    url = URI.create(scheme + "://127.0.0.1:" + Scratch.freePort());
  }

  public static LocalSearch start(SearchDistribution distribution) {
    return start(distribution, QUICK_START);
  }

  /** Starts a new node. Each setting is {@code name=value}. */
  public static LocalSearch start(
      SearchDistribution distribution, String jvmOptions, String... settings) {
    LocalSearch server = Scratch.closeAtExit(new LocalSearch("http"));
    Unchecked.run(() -> distribution.unpack(server.home));
    Unchecked.run(() -> server.install(distribution, jvmOptions, List.of(settings)));
    server.restart();
    return server;
  }

  /**
   * Starts an Elasticsearch that asks for TLS and a password. Its certificate is for 127.0.0.1.
   *
   * @param role the user's privileges, as {@code roles.yml} has them
   */
  public static LocalSearch startSecured(
      SearchDistribution elasticsearch,
      String user,
      String password,
      String role,
      String... settings) {
    LocalSearch server = Scratch.closeAtExit(new LocalSearch("https"));
    Unchecked.run(() -> {
      elasticsearch.unpack(server.home);
      List<String> all = new ArrayList<>(server.secure(user, password, role));
      all.addAll(List.of(settings));
      server.install(elasticsearch, QUICK_START, all);
    });
    server.restart();
    return server;
  }

  /** The certificate of a secured server, in PEM form. */
  public Path certificate() {
    return folder.resolve("certificate.pem");
  }

  public URI url() {
    return url;
  }

  public DataFolder files() {
    return new DataFolder(home.resolve("data"));
  }

  public String log() {
    return Unchecked.get(() -> Files.readString(log));
  }

  /** Stops the server if it runs, and starts it with the same port and data. */
  public void restart() {
    Process process = launch();
    Waiting.await()
        .atMost(Duration.ofMinutes(6))
        .pollInterval(Duration.ofMillis(100))
        .ignoreExceptions()
        .until(() -> !process.isAlive() || isReady());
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

  /** The harness's own client does not trust a secured server, so its log has to tell. */
  private boolean isReady() {
    if (url.getScheme().equals("https")) {
      return log().contains("] started {") && log().contains("indices into cluster_state");
    }
    return new Search(url, "")
            .request("GET", "/_cluster/health?wait_for_status=yellow&timeout=1s")
            .status()
        == 200;
  }

  /** Writes the key and the user, and returns the settings that turn them on. */
  private List<String> secure(String user, String password, String role) throws IOException {
    Path config = home.resolve("config");
    Files.writeString(config.resolve("users"), user + ":" + password);
    Files.writeString(config.resolve("users_roles"), "own_role:" + user);
    Files.writeString(config.resolve("roles.yml"), "own_role: " + role);
    keytool("-genkeypair", "-keyalg", "EC", "-dname", "CN=search", "-ext", "SAN=ip:127.0.0.1");
    keytool("-exportcert", "-rfc", "-file", certificate().toString());
    return List.of(
        "xpack.security.enabled=true",
        "xpack.security.http.ssl.enabled=true",
        "xpack.security.http.ssl.keystore.path=" + KEY_STORE,
        "xpack.security.http.ssl.keystore.password=" + KEY_STORE_PASSWORD);
  }

  private void keytool(String... arguments) {
    List<String> command = new ArrayList<>(List.of(arguments));
    command.add(0, Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(
        List.of(
            "-keystore",
            home.resolve("config").resolve(KEY_STORE).toString(),
            "-storepass",
            KEY_STORE_PASSWORD));
    Processes.run(command.toArray(String[]::new));
  }

  private synchronized Process launch() {
    stop();
    running = Unchecked.get(launcher::start);
    return running;
  }

  private synchronized void install(
      SearchDistribution distribution, String jvmOptions, List<String> extraSettings)
      throws IOException {
    Path temp = Files.createDirectory(folder.resolve("tmp"));
    Path java = Unprivileged.reachable(JavaHomes.toRun(distribution), folder.resolve("jdk"));
    Unprivileged.handOver(folder);

    List<String> settings = new ArrayList<>(distribution.settings());
    settings.addAll(
        List.of("network.host=127.0.0.1", "http.port=" + url.getPort(), "transport.port=0"));
    for (String extra : extraSettings) {
      String name = extra.substring(0, extra.indexOf('=') + 1);
      settings.removeIf(setting -> setting.startsWith(name));
      settings.add(extra);
    }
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
