package dev.pgbell.testing;

import java.nio.file.Path;

/** A server's files, with a backup of them. The server should be down or idle meanwhile. */
public final class DataFolder {
  private final Path data;
  private final Path backup;

  DataFolder(Path data) {
    this.data = data;
    this.backup = data.resolveSibling("backup");
  }

  /** Replaces the backup. */
  public void backUp() {
    copy(data, backup);
  }

  public void restore() {
    copy(backup, data);
  }

  static void copy(Path from, Path to) {
    Scratch.delete(to);
    Processes.run("cp", "-Rp", from.toString(), to.toString());
  }
}
