package dev.pgbell.cli;

import dev.pgbell.Operations;
import dev.pgbell.config.InvalidInputException;
import dev.pgbell.maintain.RebuildOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "rebuild",
    description = "Build a new generation, verify it, and swap the alias.",
    footer = "%nExample: pgbell rebuild products --rate 5000 --no-swap")
final class RebuildCommand extends IndexCommand {
  @Option(names = "--no-swap", description = "Leave the swap to `promote`.")
  boolean noSwap;

  @Option(names = "--force-merge", description = "Merge it into one segment for each shard.")
  boolean forceMerge;

  @Option(names = "--rate", paramLabel = "N", description = "Load at most N documents a second.")
  @Nullable Integer rate;

  @Override
  public Integer call() throws InterruptedException {
    if (rate != null && rate < 1) {
      throw new InvalidInputException("--rate must be 1 or more.");
    }
    try (Operations pgbell = open()) {
      out()
          .println(
              pgbell.rebuild(
                  index,
                  new RebuildOptions(!noSwap, forceMerge, rate),
                  new ProgressPrinter(err(), Terminal.showsErrors())));
      out()
          .println(
              noSwap
                  ? "It is kept current. `pgbell promote " + index + "` swaps it in."
                  : "It is serving. `pgbell prune " + index + "` drops earlier generations.");
      return Main.DONE;
    }
  }
}
