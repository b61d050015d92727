package dev.pgbell.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds a Java for a search server, which may need an older one than the build. */
final class JavaHomes {
  private static final Pattern VERSION = Pattern.compile("JAVA_VERSION=\"(\\d+)");

  private JavaHomes() {}

  /** {@code -Dsearch.java.home}, or else this JVM's, or else one installed beside it. */
  static Path toRun(SearchDistribution server) throws IOException {
    Path own = Path.of(System.getProperty("java.home"));
    try (Stream<Path> beside = Files.list(own.getParent())) {
      return Options.find("search.java.home")
          .map(Path::of)
          .or(() ->
              Stream.concat(Stream.of(own), beside.sorted())
                  .filter(home -> server.runsOnJava(versionOf(home)))
                  .findFirst())
          .orElseThrow(() ->
              new IllegalStateException(
                  server + " needs Java 17 or 21: name one with -Dsearch.java.home"))
          .toRealPath();
    }
  }

  private static int versionOf(Path home) {
    Path release = home.resolve("release");
    if (!Files.isRegularFile(release)) {
      return 0;
    }
    Matcher version = VERSION.matcher(Unchecked.get(() -> Files.readString(release)));
    return version.find() ? Integer.parseInt(version.group(1)) : 0;
  }
}
