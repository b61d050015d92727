package dev.pgbell.config;

/** A line of the configuration file, for messages. */
public record Place(String file, int line) {
  /** For values that did not come from a file. */
  public static final Place COMMAND_LINE = new Place("", 0);

  public InvalidInputException problem(String message) {
    return new InvalidInputException(line == 0 ? message : file + ":" + line + ": " + message);
  }
}
