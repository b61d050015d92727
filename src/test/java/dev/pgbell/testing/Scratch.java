package dev.pgbell.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/**
 * The one temporary folder of this JVM. At exit its processes are ended, and then it is deleted.
 */
public final class Scratch {
  private static final Resources AT_EXIT = new Resources();
  private static final Path ROOT = Unchecked.get(Scratch::createRoot);

  private static final Set<Integer> PORTS_GIVEN = ConcurrentHashMap.newKeySet();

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

  /**
   * A server binds it only later, so it lies below the ports that the system hands out meanwhile,
   * and is never given twice.
   */
  public static int freePort() {
    return ThreadLocalRandom.current()
        .ints(20_000, 32_768)
        .limit(1000)
        .filter(port -> PORTS_GIVEN.add(port) && isFree(port))
        .findFirst()
        .orElseThrow();
  }

  private static boolean isFree(int port) {
    try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return socket.isBound();
    } catch (IOException taken) {
      return false;
    }
  }

  public static void delete(Path folder) {
    if (!Files.exists(folder)) {
      return;
    }
    Unchecked.run(() -> {
      try (Stream<Path> tree = Files.walk(folder)) {
        for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
          Files.deleteIfExists(path);
        }
      }
    });
  }
}
