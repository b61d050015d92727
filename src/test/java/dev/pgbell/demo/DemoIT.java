package dev.pgbell.demo;

import static dev.pgbell.testing.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.JarCli;
import dev.pgbell.testing.Options;
import dev.pgbell.testing.Unchecked;
import dev.pgbell.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the demo in a JVM of its own, as Maven does. */
class DemoIT {
  @TempDir Path logs;
  @TempDir Path scratch;

  private final Set<ProcessHandle> started = new HashSet<>();
  private Process demo;

  @Test
  void itShowsItsChangesAndExitsWhenAskedTo() throws IOException {
    start("-Ddemo.exit=true");

    watchUntil(() -> !demo.isAlive());

    assertThat(demo.exitValue()).as(output()).isZero();
    assertThat(output())
        .containsSubsequence(
            "UPDATE article",
            "In the index after",
            "\"title\":\"Chillies on a balcony\"",
            "UPDATE tag",
            "In the index after",
            "\"tags\":[\"small spaces\",\"vegetables\"]",
            "half were in the index within");
    assertNothingIsLeft();
  }

  @Test
  void itStaysUpWithCommandsThatWorkAsPrintedUntilASignal() throws Exception {
    start();
    watchUntil(() -> !demo.isAlive() || output().contains("Ctrl-C"));

    String page = output().replaceFirst("(?s).*status page is at (\\S+).*", "$1");
    eventually(
        () -> assertThat(shell("curl --fail " + page + " " + page + "health")).contains("<html"));
    type(suggestions("INSERT").get(0));
    eventually(() -> assertThat(shell(suggestions("curl").get(0))).contains("Compost in winter"));
    assertThat(shell(suggestions("curl").get(1))).contains("Carrots in heavy clay");
    type(suggestions("GET").get(0));
    eventually(() ->
        assertThat(output()).containsSubsequence("Found: 1", "\"title\":\"Compost in winter\""));
    assertThat(shell(String.join(" && ", suggestions("pgbell"))))
        .containsSubsequence(
            "articles: live", "checked 7 documents, no differences", "It is serving");

    demo.destroy();
    watchUntil(() -> !demo.isAlive());
    assertNothingIsLeft();
  }

  @Test
  void aSignalWhileTheServersStartLeavesNothingBehind() throws IOException {
    start();
    watchUntil(() ->
        demo.descendants().anyMatch(child -> child.info().command().orElse("").endsWith("java")));

    demo.destroy();
    watchUntil(() -> !demo.isAlive());

    assertNothingIsLeft();
  }

  @AfterEach
  void endWhatAFailureLeft() {
    started.forEach(ProcessHandle::destroyForcibly);
  }

  private void start(String... options) throws IOException {
    // The servers may run as another user.
    Files.setPosixFilePermissions(scratch, PosixFilePermissions.fromString("rwx--x--x"));
    List<String> line =
        new ArrayList<>(
            List.of(
                JarCli.JAVA.toString(), "-XX:TieredStopAtLevel=1", "-Djava.io.tmpdir=" + scratch));
    for (String name :
        List.of(
            "servers",
            "postgres.version",
            "search.product",
            "search.version",
            "search.java.home")) {
      Options.find(name).ifPresent(value -> line.add("-D" + name + "=" + value));
    }
    line.addAll(List.of(options));
    line.addAll(List.of("-cp", System.getProperty("java.class.path"), Demo.class.getName()));
    demo =
        new ProcessBuilder(line)
            .redirectErrorStream(true)
            .redirectOutput(logs.resolve("demo.txt").toFile())
            .start();
    started.add(demo.toHandle());
  }

  private void watchUntil(BooleanSupplier condition) {
    Waiting.await()
        .atMost(Duration.ofMinutes(3))
        .pollInterval(Duration.ofMillis(100))
        .until(() -> {
          demo.descendants().forEach(started::add);
          return condition.getAsBoolean();
        });
  }

  /** A process that has ended has no command, even while nothing has reaped it. */
  private void assertNothingIsLeft() {
    assertThat(started).hasSizeGreaterThan(1);
    eventually(() ->
        assertThat(started.stream().flatMap(process -> process.info().commandLine().stream()))
            .isEmpty());
    assertThat(scratch).isEmptyDirectory();
  }

  private List<String> suggestions(String start) {
    return output().lines().filter(line -> line.startsWith("  " + start)).toList();
  }

  private void type(String line) throws IOException {
    demo.outputWriter().append(line).append("\n").flush();
  }

  private static String shell(String command) throws IOException, InterruptedException {
    ProcessBuilder builder = new ProcessBuilder("sh", "-c", command).redirectErrorStream(true);
    builder.environment().put("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1");
    Process process = builder.start();
    String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(printed).isZero();
    return printed;
  }

  private String output() {
    return Unchecked.get(() -> Files.readString(logs.resolve("demo.txt")));
  }
}
