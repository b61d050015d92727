package dev.pgbell.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Operations on processes that this JVM started. */
public final class Processes {
  private Processes() {}

  static void run(String... command) {
    Unchecked.run(() -> {
      Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.waitFor() != 0) {
        throw new IllegalStateException(String.join(" ", command) + " failed: " + output);
      }
    });
  }

  /** The parent comes first, so that it cannot replace a child that is killed. */
  static List<ProcessHandle> family(ProcessHandle parent) {
    return Stream.concat(Stream.of(parent), parent.descendants()).toList();
  }

  public static void killFamily(ProcessHandle parent) {
    List<ProcessHandle> family = family(parent);
    family.forEach(ProcessHandle::destroyForcibly);
    awaitEnd(family);
  }

  static void awaitEnd(List<ProcessHandle> processes) {
    // In this thread, because a shutdown hook may be the caller.
    Waiting.await()
        .pollInSameThread()
        .until(() -> processes.stream().allMatch(Processes::hasEnded));
  }

  /** Where nothing reaps orphans, as in many containers, a dead process stays listed. */
  private static boolean hasEnded(ProcessHandle process) {
    try {
      return !process.isAlive()
          || Files.readString(Path.of("/proc/" + process.pid() + "/stat")).contains(") Z ");
    } catch (IOException noProcFile) {
      return !process.isAlive();
    }
  }
}
