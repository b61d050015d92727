package dev.pgbell.adoption;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Cli;
import dev.pgbell.testing.InProcessCli;
import dev.pgbell.testing.JarCli;
import dev.pgbell.testing.Program;
import dev.pgbell.testing.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PackagingIT {
  @AutoClose final Sandbox sandbox = Sandbox.create();
  final Cli pgbell = new InProcessCli(sandbox);

  @Test
  void everyCommandHasHelpWithAnExample() {
    String commands = pgbell.ok("--help").out().replaceFirst("(?s).*Commands:(.*?)\n\n.*", "$1");
    List<String> names =
        Pattern.compile("(?m)^  ([a-z]+) ")
            .matcher(commands)
            .results()
            .map(name -> name.group(1))
            .toList();
    assertThat(names)
        .contains("init", "run", "uninstall")
        .allSatisfy(name ->
            assertThat(pgbell.ok(name, "--help").out())
                .contains("Usage: pgbell " + name, "Example: "));
    assertThat(pgbell.run().hasStatus(2).err()).contains("pgbell --help");
  }

  @Test
  void bashCompletesCommandsAndOptions() {
    String script = sandbox.write("completion.bash", pgbell.ok("completion").out()).toString();
    assertThat(complete(script, "pgbell reb")).isEqualTo("rebuild");
    assertThat(complete(script, "pgbell rebuild --no")).isEqualTo("--no-swap");
  }

  @Test
  void theJarKnowsItsVersionAndCarriesTheLicence() throws IOException {
    assertThat(new JarCli(sandbox).ok("--version").out())
        .matches("pgbell \\d+\\.\\d+\\.\\d+(-SNAPSHOT)?\\R");
    try (ZipFile jar = new ZipFile(JarCli.JAR.toFile())) {
      assertThat(
              new String(
                  jar.getInputStream(jar.getEntry("META-INF/LICENSE")).readAllBytes(), UTF_8))
          .startsWith(Files.readString(Path.of("LICENSE")));
    }
  }

  @Test
  void systemdAcceptsTheUnit() throws IOException {
    // It looks for the program, which may be installed anywhere here.
    String unit =
        Files.readString(Path.of("deploy/pgbell.service"))
            .replace("=java ", "=" + JarCli.JAVA + " ");
    Path file = sandbox.write("pgbell.service", unit);
    assertThat(Program.named("systemd-analyze").run("verify", file.toString()).ok().err())
        .doesNotContain("pgbell.service");
  }

  private static String complete(String script, String line) {
    return Program.named("bash")
        .run(
            "-c",
            "source \"$0\"; COMP_LINE=$1; COMP_WORDS=($1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _complete_pgbell; echo \"${COMPREPLY[@]}\"",
            script,
            line)
        .ok()
        .out()
        .strip();
  }
}
