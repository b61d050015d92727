package dev.pgbell.store;

import dev.pgbell.postgres.DatabaseException;
import dev.pgbell.postgres.Session;
import dev.pgbell.spi.PgbellException;

/**
 * Judges the installed objects rather than Flyway's history, so that any migration tool will do.
 */
public final class Installation {
  private static final int FORMAT = 1;

  private Installation() {}

  public static boolean exists(Session session) {
    return session.ask(
        """
        SELECT EXISTS (SELECT FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
                       WHERE nspname = 'pgbell' AND relname = 'status') AS yes
        """);
  }

  /** Throws unless this release and this role can work with what is installed. */
  public static void require(Session session) {
    if (!exists(session)) {
      throw new PgbellException("pgbell is not installed in this database. Run `pgbell migrate`.");
    }
    int format;
    try {
      format = session.one("SELECT format FROM pgbell.installation", row -> row.integer("format"));
    } catch (DatabaseException e) {
      throw e.hasState("42501")
          ? new PgbellException(
              "This role may not use the schema pgbell. As its owner, run `pgbell migrate --grant ROLE`.",
              e)
          : e;
    }
    if (format > FORMAT) {
      throw new PgbellException(
          "A newer pgbell has migrated this database (format "
              + format
              + ", and this release knows "
              + FORMAT
              + "). Upgrade this one.");
    }
  }
}
