package dev.pgbell.testing;

import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A program that a build does not need, such as psql. A test that asks for an absent one skips. */
public record Program(Path path) {
  /** {@code .ci/install-programs} fills the first. Debian keeps PgBouncer in the last. */
  private static final String FOLDERS =
      String.join(File.pathSeparator, "/opt/pgbell-tests/bin", System.getenv("PATH"), "/usr/sbin");

  public static Program named(String name) {
    return Stream.of(FOLDERS.split(File.pathSeparator))
        .map(folder -> Path.of(folder, name))
        .filter(Files::isExecutable)
        .findFirst()
        .map(Program::new)
        .orElseGet(() -> absent(name + " is not installed"));
  }

  /** A client such as pg_dump, which refuses a server that is newer than itself. */
  public static Program postgresClient(String name, Sql server) {
    Program program = named(name);
    long needed = server.number("SELECT current_setting('server_version_num')::int / 10000");
    String version = program.run("--version").ok().out().replaceFirst("(?s)\\D*(\\d+).*", "$1");
    return Integer.parseInt(version) >= needed
        ? program
        : absent(name + " " + version + " is older than the server, which is " + needed);
  }

  /** Runs it to its end, whatever its status. */
  public Result run(String... args) {
    Path folder = Scratch.newFolder("program");
    Path out = folder.resolve("out");
    Path err = folder.resolve("err");
    List<String> line = Stream.concat(Stream.of(path.toString()), Stream.of(args)).toList();
    try {
      return Unchecked.get(() -> {
        Process process =
            new ProcessBuilder(line)
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        process.getOutputStream().close();
        return new Result(process.waitFor(), Files.readString(out), Files.readString(err));
      });
    } finally {
      Scratch.delete(folder);
    }
  }

  private static Program absent(String reason) {
    String message = reason + ". .ci/install-programs installs it.";
    if (Options.find("programs.required").isPresent()) {
      throw new AssertionError(message);
    }
    return abort(message);
  }
}
