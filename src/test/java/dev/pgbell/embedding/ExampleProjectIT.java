package dev.pgbell.embedding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Sandbox;
import dev.pgbell.testing.Scratch;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Installs the library, and builds and runs {@code examples/embedded} against it. */
class ExampleProjectIT {
  @AutoClose final Sandbox sandbox = Sandbox.create();

  @Test
  void theExampleRunsOnTheInstalledArtifactAlone() throws Exception {
    // A version of its own leaves whatever the developer has installed as it is.
    String version = "0-test-" + UUID.randomUUID();
    Path repository = Path.of(System.getProperty("localRepository"));
    sandbox.own(() -> Scratch.delete(repository.resolve("dev/pgbell/pgbell").resolve(version)));
    Path classPathFile = sandbox.folder().resolve("class-path");
    run(
        Path.of(System.getProperty("maven.home"), "bin", "mvn").toString(),
        "--batch-mode",
        "--quiet",
        "--file=examples/embedded/pom.xml",
        "-Dmaven.repo.local=" + repository,
        "install:install-file",
        "-Dfile=" + System.getProperty("library.jar"),
        "-DpomFile=" + Path.of("pom.xml").toAbsolutePath(),
        "-Dversion=" + version,
        "compile",
        "-Dpgbell.version=" + version,
        "dependency:build-classpath",
        "-Dmdep.outputFile=" + classPathFile);

    String classPath = Files.readString(classPathFile);
    assertThat(classPath.replace(repository.toString(), ""))
        .contains(version)
        .doesNotContain("logback", "log4j", "kafka", "awssdk", "infinispan", "4.1.63");

    sandbox.db().execute(Files.readString(Path.of("examples/embedded/schema.sql")));
    String output =
        run(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            classPath + File.pathSeparator + "examples/embedded/target/classes",
            "example.Articles");
    assertThat(output).contains("checked 1 document, no differences").doesNotContain("WARNING");
    assertThat(sandbox.search().source("articles", 1).get("words").asInt()).isEqualTo(6);
  }

  private String run(String... command) throws Exception {
    Path output = sandbox.folder().resolve("output");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
    builder
        .environment()
        .putAll(
            Map.of(
                "JAVA_HOME", System.getProperty("java.home"),
                "DATABASE_URL", sandbox.db().address().url(),
                "ELASTICSEARCH_URL", sandbox.search().url().toString(),
                "INDEX_PREFIX", sandbox.search().prefix()));
    Process process = builder.start();
    sandbox.own(process::destroyForcibly);
    assertThat(process.waitFor(5, TimeUnit.MINUTES)).as("it ends by itself").isTrue();
    assertThat(process.exitValue()).as(Files.readString(output)).isZero();
    return Files.readString(output);
  }
}
