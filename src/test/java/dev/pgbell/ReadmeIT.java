package dev.pgbell;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Cli;
import dev.pgbell.testing.Database;
import dev.pgbell.testing.JarCli;
import dev.pgbell.testing.Sandbox;
import dev.pgbell.testing.Search;
import dev.pgbell.testing.Unchecked;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Follows the README as it stands. */
class ReadmeIT {
  private static final String JAR = "java -jar target/pgbell.jar ";

  @AutoClose final Sandbox sandbox = Sandbox.create();
  final Database db = sandbox.db();
  final Search search = sandbox.search();
  final String readme = Unchecked.get(() -> Files.readString(Path.of("README.md")));

  @Test
  void itsStepsIndexATableAndThenTheTagsOfItsRows() throws IOException {
    db.execute(Files.readString(Path.of("src/test/resources/demo/sample.sql")));
    Cli pgbell =
        new JarCli(sandbox)
            .withEnv("DATABASE_URL", db.address().url())
            .withEnv("ELASTICSEARCH_URL", search.url().toString());
    List<String> files = blocks("yaml");
    List<String> steps = blocks("sh").stream().filter(block -> block.startsWith(JAR)).toList();
    assertThat(steps).hasSize(2);

    // Tests share a cluster, so this is the one line that a reader would not write.
    String file =
        files
            .get(0)
            .replace("elasticsearch:\n", "elasticsearch:\n  prefix: " + search.prefix() + "\n");
    sandbox.write("pgbell.yml", file);
    pgbell.ok(arguments(steps.get(0)));
    pgbell.start(arguments(steps.get(1)));
    db.execute("UPDATE article SET title = 'Changed' WHERE id = 1");
    pgbell.ok("wait");
    assertThat(search.count("articles")).isEqualTo(db.number("SELECT count(*) FROM article"));
    assertThat(search.source("articles", 1).get("title").asString()).isEqualTo("Changed");

    sandbox.write("pgbell.yml", file + files.get(1).replace("indexes:\n", ""));
    pgbell.ok("rebuild", "tagged_articles");
    db.execute("UPDATE tag SET name = 'renamed ' || id");
    pgbell.ok("wait");
    assertThat(search.source("tagged_articles", 1).at("/tags/0").asString()).startsWith("renamed");
  }

  @Test
  void everyLinkInTheManualLeadsToAFile() throws IOException {
    try (Stream<Path> docs = Files.list(Path.of("docs"))) {
      for (Path page :
          Stream.concat(Stream.of(Path.of("README.md")), docs)
              .filter(Files::isRegularFile)
              .toList()) {
        Pattern.compile("]\\((?!https?:)([^)#]+)")
            .matcher(Files.readString(page))
            .results()
            .forEach(link ->
                assertThat(page.resolveSibling(link.group(1))).as("a link in " + page).exists());
      }
    }
  }

  private List<String> blocks(String language) {
    return Pattern.compile("(?s)```" + language + "\n(.*?) *```")
        .matcher(readme)
        .results()
        .map(block -> block.group(1).stripTrailing().stripIndent() + "\n")
        .toList();
  }

  private static String[] arguments(String command) {
    return command.strip().substring(JAR.length()).split(" ", -1);
  }
}
