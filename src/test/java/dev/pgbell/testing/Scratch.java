package dev.pgbell.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.stream.Stream;

/**
 * The one temporary folder of this JVM. At exit its processes are ended, and then it is deleted.
 */
public final class Scratch {
  private static final Resources AT_EXIT = new Resources();
  private static final Path ROOT = Unchecked.get(Scratch::createRoot);

  private Scratch() {}

  private static Path createRoot() throws IOException {
    Path root = Files.createTempDirectory("pgbell-");
    // A server that runs as another user must be able to pass through.
    Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwx--x--x"));
    AT_EXIT.add(() -> delete(root));
    Runtime.getRuntime().addShutdownHook(new Thread(AT_EXIT::close, "clean-up"));
    return root;
  }

  static Path newFolder(String purpose) {
    return Unchecked.get(() -> Files.createTempDirectory(ROOT, purpose + "-"));
  }

  public static <T extends AutoCloseable> T closeAtExit(T resource) {
    return AT_EXIT.add(resource);
  }

  public static int freePort() {
    return Unchecked.get(
        () -> {
          try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
          }
        });
  }

  public static void delete(Path folder) {
    if (!Files.exists(folder)) {
      return;
    }
    Unchecked.run(
        () -> {
          try (Stream<Path> tree = Files.walk(folder)) {
            for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
              Files.deleteIfExists(path);
            }
          }
        });
  }
}
