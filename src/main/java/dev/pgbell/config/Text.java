package dev.pgbell.config;

/** A value from the file, which remembers where it stood. */
public record Text(String value, Place place) {
  public InvalidInputException problem(String message) {
    return place.problem(message + hintAtNoBreakSpaces(value));
  }

  /** They look like spaces, so a message that did not name them would make no sense. */
  static String hintAtNoBreakSpaces(String written) {
    return written.indexOf('\u00a0') < 0
        ? ""
        : " The file holds no-break spaces, as text from a web page may: replace them with plain ones.";
  }
}
