package dev.pgbell.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs each command as users do: a process of {@code target/pgbell.jar}. */
public final class JarCli extends Cli {
  public static final Path JAR = Path.of("target", "pgbell.jar").toAbsolutePath();
  public static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");

  private static final Logger LOG = LoggerFactory.getLogger(JarCli.class);

  private final Path folder;
  private final List<String> jvmOptions;

  /** With the heap that pgbell promises to fit, and a JVM tuned to start quickly. */
  public JarCli(Sandbox sandbox) {
    this(sandbox, List.of("-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
  }

  public JarCli(Sandbox sandbox, List<String> jvmOptions) {
    super(sandbox);
    this.folder = sandbox.folder();
    this.jvmOptions = jvmOptions;
  }

  @Override
  Command launch(Map<String, String> environment, List<String> args) {
    // A JVM that is killed cannot remove its temporary files, so it keeps them in the sandbox.
    List<String> line =
        new ArrayList<>(List.of(JAVA.toString(), "-XX:-UsePerfData", "-Djava.io.tmpdir=" + folder));
    line.addAll(jvmOptions);
    line.addAll(List.of("-jar", JAR.toString()));
    line.addAll(args);
    ProcessBuilder builder = new ProcessBuilder(line).directory(folder.toFile());
    builder.environment().putAll(environment);
    return Scratch.closeAtExit(Unchecked.get(() -> new JarCommand(builder, folder, args)));
  }

  private static final class JarCommand extends Command {
    private final List<String> args;
    private final Path out;
    private final Path err;
    private final Process process;
    private final CompletableFuture<Integer> exitStatus;
    private boolean closed;

    JarCommand(ProcessBuilder builder, Path folder, List<String> args) throws IOException {
      this.args = args;
      out = Files.createTempFile(folder, "command-", ".out");
      err = Files.createTempFile(folder, "command-", ".err");
      process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
      process.getOutputStream().close();
      exitStatus = process.onExit().thenApply(Process::exitValue);
    }

    @Override
    CompletableFuture<Integer> exitStatus() {
      return exitStatus;
    }

    @Override
    void askToStop() {
      process.destroy();
    }

    @Override
    public String out() {
      return read(out);
    }

    @Override
    public String err() {
      return read(err);
    }

    @Override
    public Result kill() {
      process.destroyForcibly();
      return awaitExit();
    }

    @Override
    public ProcessHandle process() {
      return process.toHandle();
    }

    @Override
    public void signal(String name) {
      if (!process.isAlive()) {
        throw new AssertionError("The command has already ended:\n" + err());
      }
      Processes.run("sh", "-c", "kill -s " + name + " " + process.pid());
    }

    @Override
    public synchronized void close() {
      if (!closed) {
        closed = true;
        // The test's report is the only place where this outlives the sandbox.
        LOG.info("pgbell {} wrote to standard error:\n{}", String.join(" ", args), kill().err());
      }
    }

    /** Lenient, because the process may be in the middle of writing a character. */
    private static String read(Path file) {
      return new String(Unchecked.get(() -> Files.readAllBytes(file)), UTF_8);
    }
  }
}
