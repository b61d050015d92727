package dev.pgbell.testing;

/** For the programs that Maven starts and a person ends. */
public final class Foreground {
  private Foreground() {}

  /** Call it first: the harness's log is for tests, and would drown what the program prints. */
  public static void enter() {
    System.setProperty("log.level", Options.find("log.level").orElse("WARN"));
    exitWithParent();
  }

  /** Maven does not pass a SIGTERM on, so this JVM exits, and cleans up, when Maven has gone. */
  private static void exitWithParent() {
    ProcessHandle.current()
        .parent()
        .ifPresent(parent -> {
          Thread watcher =
              new Thread(
                  () -> {
                    parent.onExit().join();
                    System.exit(1);
                  },
                  "parent-watcher");
          watcher.setDaemon(true);
          watcher.start();
        });
  }

  public static void stayUp() throws InterruptedException {
    Thread.currentThread().join();
  }
}
