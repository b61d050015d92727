package dev.pgbell.capture;

import dev.pgbell.config.InvalidInputException;
import dev.pgbell.plan.Plan;
import dev.pgbell.postgres.Database;
import dev.pgbell.postgres.DatabaseException;
import dev.pgbell.postgres.Session;
import dev.pgbell.postgres.Sql;
import dev.pgbell.spi.PgbellException;
import dev.pgbell.store.Definitions;
import dev.pgbell.store.Generations;
import dev.pgbell.store.Installation;
import dev.pgbell.store.Triggers;
import dev.pgbell.support.Lists;
import dev.pgbell.support.Release;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.MigrationVersion;
import org.flywaydb.core.api.migration.Context;
import org.flywaydb.core.api.migration.JavaMigration;
import org.jspecify.annotations.Nullable;

/** Installs the schema, and the triggers that a file's plans and the live generations need. */
public final class Migrations {
  private static final String LOCATION = "dev/pgbell/db/migration";
  private static final List<String> VERSIONED =
      List.of("V1__tables.sql", "V2__staging.sql", "V3__triggers.sql", "V4__status.sql");

  private Migrations() {}

  /** Returns on how many tables it changed the triggers. */
  public static int apply(Database database, List<Plan> plans, List<String> grantees)
      throws InterruptedException {
    List<Plan> live =
        database.transaction(session -> {
          session.execute(CaptureSql.PUBLICATION_GUARD);
          grantees.forEach(role -> requireRole(session, role));
          return livePlans(session);
        });
    Declarations declarations = new Declarations(CaptureSql.declare(plans, live));
    database.change(session -> {
      runFlyway(session, declarations);
      // Flyway skips what it has applied before, though somebody may have dropped part of it
      // since.
      session.execute(declarations.sql());
      grantees.forEach(role -> session.execute(CaptureSql.grant(role, plans)));
    });
    return Triggers.attach(database);
  }

  /** Everything as plain SQL, which can be applied any number of times, in a transaction or not. */
  public static String script(List<Plan> plans, List<String> grantees) {
    List<String> parts =
        new ArrayList<>(
            List.of(
                "-- Written by `pgbell migrate`. To change it, change pgbell.yml and write it again.\n",
                CaptureSql.PUBLICATION_GUARD));
    VERSIONED.forEach(name -> parts.add(Release.text(LOCATION + "/" + name)));
    parts.add(CaptureSql.declare(plans, List.of()));
    grantees.forEach(role -> parts.add(CaptureSql.grant(role, plans)));
    parts.add("DO $$ BEGIN PERFORM pgbell.attach(); END $$;\n");
    return String.join("\n", parts);
  }

  /**
   * Flyway changes its session's search path and then restores it. Unless one transaction holds
   * both, a pooler leaves the change in a session of the application's.
   */
  private static void runFlyway(Session session, Declarations declarations) {
    session.allowSlowStatements();
    session.execute(
        "SET LOCAL lock_timeout = '10min'; SELECT pg_advisory_xact_lock(hashtext('pgbell migrate'))");
    try {
      Flyway.configure(Migrations.class.getClassLoader())
          .dataSource(session.lend())
          .schemas("pgbell")
          .locations("classpath:" + LOCATION)
          .placeholderReplacement(false)
          // The schema may have come from `migrate --sql`, and every migration can be applied
          // twice.
          .baselineOnMigrate(true)
          .baselineVersion("0")
          .javaMigrations(declarations)
          .load()
          .migrate();
    } catch (FlywayException e) {
      throw explain(e);
    }
  }

  private static List<Plan> livePlans(Session session) {
    if (!Installation.exists(session)) {
      return List.of();
    }
    Installation.require(session);
    return Lists.map(
        Generations.all(session), generation -> Definitions.plan(session, generation.definition()));
  }

  private static void requireRole(Session session, String role) {
    if (!session.ask("SELECT EXISTS (SELECT FROM pg_roles WHERE rolname = ?) AS yes", role)) {
      throw new InvalidInputException(
          "The role \""
              + role
              + "\" does not exist. Create it first: CREATE ROLE "
              + Sql.identifier(role)
              + " LOGIN PASSWORD '...';");
    }
  }

  private static PgbellException explain(FlywayException failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SQLException refusal) {
        return DatabaseException.of(refusal);
      }
    }
    return new PgbellException("Flyway: " + failure.getMessage(), failure);
  }

  /** A repeatable migration, which Flyway applies whenever its checksum is new. */
  private record Declarations(String sql) implements JavaMigration {
    @Override
    public @Nullable MigrationVersion getVersion() {
      return null;
    }

    @Override
    public String getDescription() {
      return "triggers";
    }

    @Override
    public Integer getChecksum() {
      return sql.hashCode();
    }

    @Override
    public boolean canExecuteInTransaction() {
      return true;
    }

    @Override
    public void migrate(Context context) throws SQLException {
      try (Statement statement = context.getConnection().createStatement()) {
        statement.setEscapeProcessing(false);
        statement.execute(sql);
      }
    }
  }
}
