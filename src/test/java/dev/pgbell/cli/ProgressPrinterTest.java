package dev.pgbell.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.maintain.Progress;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProgressPrinterTest {
  @Test
  void aTerminalGetsABarThatIsRedrawn() {
    List<String> frames = List.of(print(true).split("\r\u001b\\[K", -1));

    assertThat(frames).hasSize(4);
    assertThat(frames.get(2))
        .matches("\\[#{10}-{10}] 50% 1,000/2,000, [\\d,]+/s, 1 error, .+ left");
    assertThat(frames.get(3)).matches("\\[#{20}] 100% 1,900/1,900, [\\d,]+/s, 1 error\n");
  }

  @Test
  void aLogGetsPlainLines() {
    assertThat(print(false))
        .startsWith("products_000002: 0% 0/2,000, 0/s, 0 errors")
        .contains("products_000002: 100% 1,900/1,900")
        .doesNotContain("\u001b", "#");
  }

  private static String print(boolean terminal) {
    StringWriter printed = new StringWriter();
    ProgressPrinter printer = new ProgressPrinter(new PrintWriter(printed), terminal);
    printer.accept(new Progress("products_000002", 0, 2000, 0, false));
    printer.accept(new Progress("products_000002", 1000, 2000, 1, false));
    printer.accept(new Progress("products_000002", 1900, 1900, 1, true));
    return printed.toString();
  }
}
