package dev.pgbell.config;

/** A value from the file, which remembers where it stood. */
public record Text(String value, Place place) {
  public InvalidInputException problem(String message) {
    return place.problem(message);
  }
}
