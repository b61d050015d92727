package dev.pgbell.testing;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads an option such as {@code -Dtest.search.url}, or else {@code TEST_SEARCH_URL}. */
public final class Options {
  private Options() {}

  public static Optional<String> find(String name) {
    String variable = name.toUpperCase(Locale.ROOT).replace('.', '_');
    return Stream.of(System.getProperty(name), System.getenv(variable))
        .filter(value -> value != null && !value.isBlank())
        .findFirst();
  }

  /** An option that the POM always sets. */
  static String fromBuild(String name) {
    return find(name)
        .orElseThrow(() ->
            new IllegalStateException(
                "-D" + name + " is not set: run through Maven, or copy it from pom.xml"));
  }
}
