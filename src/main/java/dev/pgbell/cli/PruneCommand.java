package dev.pgbell.cli;

import dev.pgbell.Operations;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "prune",
    description = "Drop the generations that are not serving.",
    footer = "%nExample: pgbell prune products")
final class PruneCommand extends IndexCommand {
  @Option(
      names = "--forget",
      description =
          "For an index that has left the file: also stop keeping it current. Its documents stay.")
  boolean forget;

  @Override
  public Integer call() throws InterruptedException {
    try (Operations pgbell = open()) {
      List<String> dropped = pgbell.prune(index, forget);
      out()
          .println(
              dropped.isEmpty()
                  ? "Nothing to drop."
                  : "Dropped " + String.join(", ", dropped) + ".");
      if (forget) {
        out()
            .println(
                index
                    + " is no longer kept current. Delete it from the sink when nothing searches it.");
      }
      return Main.DONE;
    }
  }
}
