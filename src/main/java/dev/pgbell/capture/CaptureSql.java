package dev.pgbell.capture;

import dev.pgbell.plan.Plan;
import dev.pgbell.plan.Routine;
import dev.pgbell.plan.Source;
import dev.pgbell.plan.Table;
import dev.pgbell.postgres.Sql;
import dev.pgbell.support.Json;
import dev.pgbell.support.Lists;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The generated migration. It declares definitions, and takes no lock on an application's table.
 */
final class CaptureSql {
  /** Goes before everything else, Flyway's own history table included. */
  static final String PUBLICATION_GUARD =
      """
      DO $$
      BEGIN
        IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'pgbell') AND EXISTS (SELECT FROM pg_publication WHERE puballtables) THEN
          RAISE 'the publication "%" is FOR ALL TABLES, so its subscribers would stop at pgbell''s tables',
            (SELECT min(pubname::text) FROM pg_publication WHERE puballtables)
            USING HINT = 'Create it again FOR TABLE or FOR TABLES IN SCHEMA, and migrate then.';
        END IF;
      END $$;
      """;

  private CaptureSql() {}

  /**
   * @param wanted the plans of the file
   * @param live the stored plans that generations still use
   */
  static String declare(List<Plan> wanted, List<Plan> live) {
    Map<Long, Plan> plans = new TreeMap<>();
    Lists.concat(live, wanted).forEach(plan -> plans.put(plan.id(), plan));
    StringBuilder sql =
        new StringBuilder(
            "DO $$ BEGIN PERFORM pg_advisory_xact_lock(pgbell.bell() + 2); END $$;\n\n");
    plans.forEach((id, plan) -> sql.append(definition(id, plan)).append(TriggerSql.of(plan)));
    String isWanted =
        "id = ANY ("
            + Sql.array(Lists.map(wanted, plan -> String.valueOf(plan.id())))
            + "::bigint[])";
    return sql
        + "UPDATE pgbell.definition SET wanted = NOT wanted WHERE wanted <> ("
        + isWanted
        + ");\n";
  }

  private static String definition(long id, Plan plan) {

    StringBuilder sql =
        new StringBuilder(
            "-- The index %s\nINSERT INTO pgbell.definition (id, index_name, plan)\nVALUES (%s, %s, %s)\nON CONFLICT DO NOTHING;\n\n"
                .formatted(
                    plan.index(), id, Sql.literal(plan.index()), Sql.literal(Json.write(plan))));

    for (Routine routine : plan.routines()) {
      sql.append(
          "INSERT INTO pgbell.routine VALUES (%s, %s, %s) ON CONFLICT DO NOTHING;\n\n"
              .formatted(id, Sql.literal(routine.name()), Sql.literal(routine.identity())));
    }
    for (int position = 0; position < plan.sources().size(); position++) {
      Source source = plan.sources().get(position);
      sql.append(
          "INSERT INTO pgbell.capture VALUES (%s, %s, %s, %s, %s, %s) ON CONFLICT DO NOTHING;\n\n"
              .formatted(
                  id,
                  position,
                  Sql.literal(source.table().schema()),
                  Sql.literal(source.table().name()),
                  source.watched() == null ? "NULL" : Sql.array(source.watched()),
                  Sql.literalOrNull(plan.versionColumn())));
    }
    return sql.toString();
  }

  /**
   * What a gateway and the other commands need. It cannot write a definition, or a row of the
   * application's.
   */
  static String grant(String role, List<Plan> plans) {
    StringBuilder sql =
        new StringBuilder(
            """
            GRANT USAGE ON SCHEMA pgbell TO %1$s;
            GRANT SELECT ON pgbell.installation, pgbell.definition, pgbell.generation_state, pgbell.lapse, pgbell.status TO %1$s;
            GRANT UPDATE (wanted) ON pgbell.definition TO %1$s;
            GRANT UPDATE (owner, server_started, addresses) ON pgbell.installation TO %1$s;
            GRANT SELECT, INSERT, UPDATE, DELETE ON pgbell.generation, pgbell.gateway, pgbell.staging, pgbell.parked, pgbell.sender TO %1$s;
            GRANT SELECT, INSERT, UPDATE, DELETE ON pgbell.poll_mark, pgbell.feed_problem TO %1$s;
            GRANT EXECUTE ON FUNCTION pgbell.attach, pgbell.inspect, pgbell.resync(text, text[]) TO %1$s;
            """
                .formatted(Sql.identifier(role)));
    sql.append(grantOnDatabase("CONNECT", role));
    if (plans.stream().anyMatch(plan -> !plan.searchPath().isEmpty())) {
      // The SQL in the file is checked by making a temporary view of it.
      sql.append(grantOnDatabase("TEMPORARY", role));
    }
    plans.stream()
        .flatMap(plan -> plan.tables().stream())
        .map(Table::sql)
        .distinct()
        .forEach(table ->
            sql.append(
                "CALL pgbell.grant_reading("
                    + Sql.literal(table)
                    + ", "
                    + Sql.literal(role)
                    + ");\n"));
    return sql.toString();
  }

  /** Most databases give these rights to everyone, and then need not belong to whoever migrates. */
  private static String grantOnDatabase(String right, String role) {
    String code =
        """
        BEGIN
          IF NOT has_database_privilege(%2$s, current_database(), '%1$s') THEN
            EXECUTE format('GRANT %1$s ON DATABASE %%I TO %%I', current_database(), %2$s);
          END IF;
        END
        """
            .formatted(right, Sql.literal(role));
    return "DO " + Sql.body(code) + ";\n";
  }
}
