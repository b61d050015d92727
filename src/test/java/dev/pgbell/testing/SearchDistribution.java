package dev.pgbell.testing;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** A search server's archive, which the build copies to {@code target/servers}. */
public record SearchDistribution(String product, String version) {

  /** The one that {@code -Dsearch.product} and {@code -Dsearch.version} pick. */
  public static SearchDistribution chosen() {
    return new SearchDistribution(
        Options.fromBuild("search.product"), Options.fromBuild("search.version"));
  }

  /** The OpenSearch that is at hand whichever server was chosen. */
  public static SearchDistribution openSearch() {
    return new SearchDistribution("opensearch", Options.fromBuild("opensearch.version"));
  }

  boolean isOpenSearch() {
    return product.equals("opensearch");
  }

  /** Java 24 removed the security manager, which older servers cannot start without. */
  boolean runsOnJava(int release) {
    boolean needsSecurityManager =
        version.matches(isOpenSearch() ? "2\\..*" : "8\\.(\\d|1[0-7])\\..*");
    return needsSecurityManager ? release >= 17 && release <= 21 : release >= 21;
  }

  /** For one node on a developer's machine, whose disk may be nearly full. */
  List<String> settings() {
    String single = "discovery.type=single-node";
    String anyDisk = "cluster.routing.allocation.disk.threshold_enabled=false";
    return isOpenSearch()
        ? List.of(single, anyDisk)
        : List.of(single, anyDisk, "xpack.security.enabled=false");
  }

  void unpack(Path home) throws IOException {
    Path archive = Path.of("target", "servers", product + "-" + version + ".zip");
    if (!Files.exists(archive)) {
      throw new IllegalStateException(archive + " is missing: `mvn -DskipTests verify` fetches it");
    }
    try (ZipFile zip = new ZipFile(archive.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        // Everything is inside one top folder.
        String name = entry.getName().substring(entry.getName().indexOf('/') + 1);
        Path target = home.resolve(name).normalize();
        if (!target.startsWith(home)) {
          throw new IOException(entry.getName() + " points outside the archive");
        }
        Files.createDirectories(entry.isDirectory() ? target : target.getParent());
        if (!entry.isDirectory()) {
          try (InputStream content = zip.getInputStream(entry)) {
            Files.copy(content, target);
          }
          target.toFile().setExecutable(name.startsWith("bin/") || name.contains("/bin/"));
        }
      }
    }
  }
}
