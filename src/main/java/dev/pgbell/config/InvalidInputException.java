package dev.pgbell.config;

import dev.pgbell.spi.PgbellException;
import java.util.List;

/** A call or a file that is not valid. Holds every problem that was found. */
public final class InvalidInputException extends PgbellException {
  private static final long serialVersionUID = 1L;

  private final transient List<String> problems;

  public InvalidInputException(String problem) {
    this(List.of(problem));
  }

  public InvalidInputException(List<String> problems) {
    super(String.join("\n", problems));
    this.problems = List.copyOf(problems);
  }

  public List<String> problems() {
    return problems;
  }
}
