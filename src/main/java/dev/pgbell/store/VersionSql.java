package dev.pgbell.store;

/** Where row versions come from. */
public final class VersionSql {
  /**
   * Twice the microseconds since 1970. A sequence would do, but using one in a trigger changes what
   * the application's {@code lastval()} returns. Nothing depends on the clock being right: a row's
   * stamp always grows, and a version that turns out too low raises the generation's offset.
   */
  public static final String CLOCK =
      "(date_part('epoch', clock_timestamp()) * 1000000)::bigint * 2";

  private VersionSql() {}
}
