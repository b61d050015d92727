package dev.pgbell.testing;

import static java.nio.file.attribute.PosixFilePermission.OTHERS_EXECUTE;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Runs a server that refuses root as {@code nobody}. For any other user it changes nothing. */
final class Unprivileged {
  private static final boolean ROOT = new UnixSystem().getUid() == 0;
  private static final int NOBODY = 65534;

  private Unprivileged() {}

  static List<String> commandPrefix() {
    return ROOT
        ? List.of("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups")
        : List.of();
  }

  static void handOver(Path folder) {
    if (ROOT) {
      Processes.run("chown", "-hR", NOBODY + ":" + NOBODY, folder.toString());
    }
  }

  /** The folder itself, or a copy where it is out of reach, as a JDK in root's home is. */
  static Path reachable(Path folder, Path placeForCopy) throws IOException {
    for (Path step = folder; ROOT && step != null; step = step.getParent()) {
      if (!Files.getPosixFilePermissions(step).contains(OTHERS_EXECUTE)) {
        Processes.run("cp", "-R", folder.toString(), placeForCopy.toString());
        return placeForCopy;
      }
    }
    return folder;
  }
}
