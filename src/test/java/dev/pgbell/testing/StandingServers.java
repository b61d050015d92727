package dev.pgbell.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** {@code mvn -q -Pservers}: a pair that stays up, so that test runs need not start their own. */
public final class StandingServers {
  private StandingServers() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    Foreground.enter();
    Servers servers = Servers.shared();
    String exports =
        """
        export TEST_POSTGRES_URL=%s
        export TEST_SEARCH_URL=%s
        """
            .formatted(servers.postgres().url(), servers.search());
    Path file = Files.writeString(Path.of("target", "servers.env"), exports).toAbsolutePath();
    Scratch.closeAtExit(() -> Files.deleteIfExists(file));
    System.out.printf(
        "%sTests use these servers after `source %s`.%nCtrl-C or `kill %d` stops them.%n",
        exports, file, ProcessHandle.current().pid());
    Foreground.stayUp();
  }
}
