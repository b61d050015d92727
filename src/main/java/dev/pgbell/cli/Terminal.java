package dev.pgbell.cli;

import java.io.Console;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The terminal, if a person is at one. */
final class Terminal {
  private Terminal() {}

  /** Java 22 to 24 give a console for a pipe too, and tell the two apart by a newer method. */
  static Optional<Console> find() {
    return Optional.ofNullable(System.console()).filter(Terminal::isTerminal);
  }

  private static boolean isTerminal(Console console) {
    try {
      return Boolean.TRUE.equals(Console.class.getMethod("isTerminal").invoke(console));
    } catch (ReflectiveOperationException olderJava) {
      return true;
    }
  }

  /**
   * A console speaks only for standard input and output. Linux tells where standard error leads.
   */
  static boolean showsErrors() {
    return find().isPresent() && !Files.isRegularFile(Path.of("/proc/self/fd/2"));
  }
}
