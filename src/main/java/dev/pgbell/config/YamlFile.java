package dev.pgbell.config;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Parses a file into nodes, which keep their lines and leave {@code on} and {@code no} as text. */
final class YamlFile {
  private static final int MAX_CHARACTERS = 3_000_000;
  private static final int MAX_DEPTH = 100;
  private static final int MAX_ALIASES = 1000;

  private YamlFile() {}

  static Value read(@Nullable Path file, Map<String, String> environment, InCode code) {
    return new Value(
        file == null ? "Pgbell.builder()" : "the file",
        code.addTo(file == null ? null : parse(file)),
        0,
        new Value.Origin(requireNonNullElse(file, Path.of("")), environment, new AtomicInteger()));
  }

  private static Node parse(Path file) {
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(MAX_CHARACTERS);
    options.setNestingDepthLimit(MAX_DEPTH);
    options.setMaxAliasesForCollections(MAX_ALIASES);
    try (InputStream bytes = Files.newInputStream(file)) {
      Node top = new Yaml(options).compose(new UnicodeReader(bytes));
      if (top == null) {
        throw new InvalidInputException(
            file + " is empty. `pgbell init TABLE` prints one to start from.");
      }
      return top;
    } catch (NoSuchFileException e) {
      throw new InvalidInputException(
          file
              + " does not exist. Name the configuration with -c FILE, or create it with `pgbell init TABLE`.");
    } catch (MarkedYAMLException e) {
      // The parser's own message quotes the line, which may hold a password.
      throw new Place(file.toString(), e.getProblemMark().getLine() + 1)
          .problem(explain(e.getProblem()) + Text.hintAtNoBreakSpaces(textAround(e)));
    } catch (IOException | YAMLException e) {
      if (e instanceof ReaderException || e.getCause() instanceof CharacterCodingException) {
        throw new InvalidInputException(
            file + " is not UTF-8 text, or holds a control character. Save it as UTF-8.");
      }
      String reason = e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
      throw new InvalidInputException(file + " cannot be read: " + reason);
    }
  }

  private static String textAround(MarkedYAMLException e) {
    int[] codePoints = e.getProblemMark().getBuffer();
    return new String(codePoints, 0, codePoints.length);
  }

  private static String explain(String problem) {
    if (problem.contains("TAB")) {
      return "YAML does not allow a tab here. Use spaces.";
    }
    if (problem.contains("undefined alias")) {
      // The alias is not named, since it may be a password that starts with a star.
      return "A value that starts with * is an alias, and no anchor has this name. Put quotes around the value, or define the anchor above.";
    }
    if (problem.contains("another document")) {
      return "A second YAML document starts here, and pgbell reads one. Remove the \"---\".";
    }
    return "This is not valid YAML: "
        + problem
        + ". Check the indentation, and put quotes around a value that holds \": \" or starts with a symbol.";
  }
}
