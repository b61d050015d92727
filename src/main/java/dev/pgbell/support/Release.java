package dev.pgbell.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;

/** This build of pgbell. */
public final class Release {
  private Release() {}

  /** The version in the JAR's manifest. */
  public static String version() {
    return Objects.requireNonNullElse(
        Release.class.getPackage().getImplementationVersion(), "(not packaged)");
  }

  /** A text file in the JAR. */
  public static String text(String path) {
    try (InputStream bytes =
        Objects.requireNonNull(Release.class.getResourceAsStream("/" + path), path)) {
      return new String(bytes.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
