package dev.pgbell.cli;

import static java.util.Objects.requireNonNull;

import dev.pgbell.Operations;
import dev.pgbell.support.Json;
import dev.pgbell.support.Words;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** What every command has: the configuration, and somewhere to print. */
abstract class Subcommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec spec;

  final CommandLine root() {
    return requireNonNull(spec).root().commandLine();
  }

  final Main main() {
    return root().getCommand();
  }

  final Operations open() {
    return Operations.open(main().file, main().environment);
  }

  final PrintWriter out() {
    return requireNonNull(spec).commandLine().getOut();
  }

  final PrintWriter err() {
    return requireNonNull(spec).commandLine().getErr();
  }

  final void printJson(Object value) {
    out().println(Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(value));
  }

  /** A parked document is a change that is not searchable. */
  final int statusFor(long parked) {
    if (parked > 0) {
      err()
          .println(
              Words.count(parked, "document")
                  + (parked == 1 ? " is" : " are")
                  + " parked. `pgbell parked list` gives the reasons.");
    }
    return parked > 0 ? Main.FAILED : Main.DONE;
  }
}
