package dev.pgbell.cli;

import static java.util.Objects.requireNonNull;

import dev.pgbell.Operations;
import dev.pgbell.config.InvalidInputException;
import dev.pgbell.config.TextFiles;
import dev.pgbell.maintain.Resyncs;
import dev.pgbell.support.Words;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "resync",
    description = "Index documents again. An id with no row is deleted.",
    footer = "%nExample: pgbell resync products --where \"brand_id = 7\"")
final class ResyncCommand extends IndexCommand {
  @Option(
      names = "--ids",
      split = ",",
      paramLabel = "ID",
      description = "Document ids, with commas between them.")
  List<String> ids = new ArrayList<>();

  @Option(
      names = "--ids-from",
      paramLabel = "FILE",
      description = "A file with one id on each line.")
  @Nullable Path idFile;

  @Option(names = "--where", paramLabel = "SQL", description = "A condition on the index's table.")
  @Nullable String where;

  @Override
  public Integer call() throws InterruptedException {
    if (Stream.of(!ids.isEmpty(), idFile != null, where != null).filter(given -> given).count()
        != 1) {
      throw new InvalidInputException("Give one of --ids, --ids-from and --where.");
    }
    try (Operations pgbell = open()) {
      Resyncs.Result result =
          where != null
              ? pgbell.resyncWhere(index, where)
              : idFile != null ? fromFile(pgbell, idFile) : resync(pgbell, ids.stream());
      out().println(describe(result));
      return statusFor(pgbell.countParked(index));
    }
  }

  /** The example gives away quotes or a heading, which a text key cannot be told from. */
  private static String describe(Resyncs.Result result) {
    String done = "Resynced " + Words.count(result.documents(), "document");
    String example = result.exampleWithoutRow();
    return example == null
        ? done + "."
        : String.format(
            Locale.ROOT,
            "%s, of which %,d had no row, such as: %s",
            done,
            result.withoutRow(),
            Words.shorten(Words.oneLine(example), 80));
  }

  private Resyncs.Result fromFile(Operations pgbell, Path file) throws InterruptedException {
    try (BufferedReader reader = TextFiles.open(file)) {
      return resync(pgbell, reader.lines());
    } catch (IOException e) {
      throw TextFiles.unreadable(file, e);
    } catch (UncheckedIOException e) {
      throw TextFiles.unreadable(file, requireNonNull(e.getCause()));
    }
  }

  private Resyncs.Result resync(Operations pgbell, Stream<String> given)
      throws InterruptedException {
    return pgbell.resync(
        index,
        given
            .map(String::strip)
            .filter(id -> !id.isEmpty())
            .map(ResyncCommand::checked)
            .iterator());
  }

  private static String checked(String id) {
    if (id.indexOf('\0') >= 0) {
      throw new InvalidInputException(
          "An id holds a NUL character, as in UTF-16 text. Save the ids as UTF-8.");
    }
    return id;
  }
}
