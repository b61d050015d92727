package dev.pgbell.rebuild;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Cli;
import dev.pgbell.testing.InProcessCli;
import dev.pgbell.testing.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Follows the example in the manual block by block, and expects the output that it shows. */
class WrongDateIT {
  private static final Path PAGE = Path.of("docs", "rebuilding.md");
  private static final Pattern BLOCK = Pattern.compile("(?s)```(\\w+)\n(.*?)```");
  private static final Pattern CURL = Pattern.compile("curl 'localhost:9200/(.*)'");

  @AutoClose final Sandbox sandbox = Sandbox.create();
  final Cli pgbell = new InProcessCli(sandbox);

  @Test
  void aWrongDateIsFixedAsTheManualSays() throws IOException {
    String example = Files.readString(PAGE).split("(?m)^## ", -1)[1];

    for (MatchResult block : BLOCK.matcher(example).results().toList()) {
      switch (block.group(1)) {
        case "sql" -> sandbox.db().execute(block.group(2));
        case "yaml" -> sandbox.configure(block.group(2));
        default -> Stream.of(block.group(2).split("(?m)^\\$ ")).skip(1).forEach(this::type);
      }
    }

    assertThat(sandbox.search().indices()).containsExactly("orders_000002");
    assertThat(sandbox.search().source("orders", 1).get("placed_at").asString())
        .startsWith("2026-03-14T");
  }

  /** A command, and under it lines that it must print. */
  private void type(String transcript) {
    List<String> lines = transcript.lines().toList();
    String printed = run(lines.get(0)).replace(sandbox.search().prefix(), "");
    lines.stream().skip(1).forEach(line -> assertThat(printed).as(lines.get(0)).contains(line));
  }

  private String run(String command) {
    Matcher curl = CURL.matcher(command);
    return curl.matches()
        ? sandbox.search().request("GET", "/{prefix}" + curl.group(1)).body()
        : pgbell.ok(command.replaceFirst("^pgbell ", "").split(" ")).out();
  }
}
