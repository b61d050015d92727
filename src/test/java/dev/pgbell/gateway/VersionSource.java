package dev.pgbell.gateway;

/** The two ways in which an index orders its writes. */
public enum VersionSource {
  ROW_VERSION("version: row_version"),
  SNAPSHOT("");

  private final String setting;

  VersionSource(String setting) {
    this.setting = setting;
  }

  /** The line that chooses this source in an index's configuration. */
  public String setting() {
    return setting;
  }
}
