package dev.pgbell.support;

import java.util.Objects;

/** This build of pgbell. */
public final class Release {
  private Release() {}

  /** The version in the JAR's manifest. */
  public static String version() {
    return Objects.requireNonNullElse(
        Release.class.getPackage().getImplementationVersion(), "(not packaged)");
  }
}
