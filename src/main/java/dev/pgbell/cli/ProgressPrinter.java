package dev.pgbell.cli;

import dev.pgbell.maintain.Progress;
import dev.pgbell.support.Deadline;
import dev.pgbell.support.Words;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;
import java.util.function.Consumer;

/** Shows a load: as a bar that is redrawn on a terminal, and as a line now and then elsewhere. */
final class ProgressPrinter implements Consumer<Progress> {
  private static final int BAR_WIDTH = 20;
  private static final Duration BETWEEN_LINES = Duration.ofSeconds(2);
  private static final String CLEAR_LINE = "\r\u001b[K";

  private final PrintWriter err;
  private final boolean terminal;
  private Deadline nextLine = Deadline.now();
  private long startNanos;
  private long loadedAtStart = -1;

  ProgressPrinter(PrintWriter err, boolean terminal) {
    this.err = err;
    this.terminal = terminal;
  }

  @Override
  public void accept(Progress progress) {
    if (loadedAtStart < 0) {
      loadedAtStart = progress.loaded();
      startNanos = System.nanoTime();
    }
    double share =
        progress.done()
            ? 1
            : Math.min(0.99, progress.loaded() / Math.max(1.0, (double) progress.expected()));
    if (terminal) {
      int filled = (int) (share * BAR_WIDTH);
      err.print(
          CLEAR_LINE
              + "["
              + "#".repeat(filled)
              + "-".repeat(BAR_WIDTH - filled)
              + "] "
              + figures(progress, share)
              + (progress.done() ? "\n" : ""));
      err.flush();
    } else if (progress.done() || nextLine.hasPassed()) {
      err.println(progress.generation() + ": " + figures(progress, share));
      nextLine = Deadline.after(BETWEEN_LINES);
    }
  }

  private String figures(Progress progress, double share) {
    double rate =
        (progress.loaded() - loadedAtStart) * 1e9 / Math.max(1, System.nanoTime() - startNanos);
    String left =
        progress.done() || rate == 0
            ? ""
            : ", "
                + Words.duration(
                    Duration.ofMillis(
                        (long) ((progress.expected() - progress.loaded()) * 1000 / rate)))
                + " left";
    return String.format(
        Locale.ROOT,
        "%d%% %,d/%,d, %,.0f/s, %s%s",
        (int) (share * 100),
        progress.loaded(),
        progress.expected(),
        rate,
        Words.count(progress.parked(), "error"),
        left);
  }
}
