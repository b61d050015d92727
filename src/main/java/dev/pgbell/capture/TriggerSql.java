package dev.pgbell.capture;

import static java.util.stream.Collectors.joining;

import dev.pgbell.plan.Column;
import dev.pgbell.plan.Plan;
import dev.pgbell.plan.Source;
import dev.pgbell.postgres.Sql;
import dev.pgbell.store.VersionSql;
import dev.pgbell.support.Lists;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The trigger functions of a plan. They read no table, and name columns only inside blocks that
 * catch every error, so that no schema change can make them fail a write.
 */
final class TriggerSql {
  private static final String CAPTURE =
      """

      DECLARE
        %2$s
        old_version bigint;
        rang boolean;
      BEGIN
        BEGIN
          IF TG_OP = 'UPDATE' AND %3$s THEN
            RETURN NULL;
          END IF;
          %4$s
          old_version := CASE WHEN (%5$s) IS DISTINCT FROM (%6$s) THEN %7$s END;
        EXCEPTION WHEN OTHERS THEN
          -- A column is gone, or has changed its type since this session planned the lines above.
          BEGIN
            EXECUTE %8$s INTO %5$s, %6$s USING OLD, NEW;
          EXCEPTION WHEN OTHERS THEN
            PERFORM pgbell.stage_reconcile(%1$s);
            RETURN NULL;
          END;
          BEGIN
            EXECUTE %9$s INTO old_version USING OLD;
          EXCEPTION WHEN OTHERS THEN
            old_version := NULL;
          END;
        END;
        IF TG_OP <> 'INSERT' AND (%5$s) IS DISTINCT FROM (%6$s) THEN
          INSERT INTO pgbell.staging (definition, source, keys, version) VALUES (%1$s, %10$s, ARRAY[%5$s], %11$s);
        END IF;
        IF TG_OP <> 'DELETE' THEN
          INSERT INTO pgbell.staging (definition, source, keys) VALUES (%1$s, %10$s, ARRAY[%6$s]);
        END IF;
        rang := pgbell.ring(%1$s);
        RETURN NULL;
      END
      """;

  private static final String STAMP =
      """

      BEGIN
        IF TG_OP = 'INSERT' OR NOT %1$s THEN
          NEW.%2$s := %3$s;
        END IF;
        RETURN NEW;
      EXCEPTION WHEN OTHERS THEN
        -- The comparison no longer fits the table, so every update counts as a change.
        BEGIN
          NEW.%2$s := %3$s;
          RETURN NEW;
        EXCEPTION WHEN OTHERS THEN
          RETURN NEW;
        END;
      END
      """;

  /** Keys must have the same text as when the gateway reads them. */
  private static final String PRINT_SETTINGS =
      "\nSET TimeZone = 'UTC' SET DateStyle = 'ISO, MDY' SET IntervalStyle = 'postgres'"
          + " SET extra_float_digits = 3 SET bytea_output = 'hex' SET lc_monetary = 'C'";

  /** Types whose cast to text, which the gateway uses, differs from how they print. */
  private static final Set<String> CASTS_DIFFER = Set.of("boolean", "bpchar", "inet", "cidr");

  private TriggerSql() {}

  static String of(Plan plan) {
    long id = plan.id();
    StringBuilder sql = new StringBuilder();
    for (int source = 0; source < plan.sources().size(); source++) {
      sql.append(capture(plan, id, source));
    }
    if (plan.versionColumn() != null) {
      String column = Sql.identifier(plan.versionColumn());
      String next = "greatest(OLD." + column + " / 2 * 2 + 2, " + VersionSql.CLOCK + ")";
      sql.append(
          function(
              "stamp_" + id, "", STAMP.formatted(unchanged(plan.sources().get(0)), column, next)));
    }
    return sql.toString();
  }

  private static String capture(Plan plan, long id, int position) {
    Source source = plan.sources().get(position);
    String version = plan.versionColumn();
    // A variable for each value, because an array variable costs a writer several times as much.
    List<String> olds = variables("old_", source);
    List<String> news = variables("new_", source);
    List<String> all = Lists.concat(olds, news);
    List<String> values = Lists.concat(keys("OLD", source), keys("NEW", source));
    // Where the stamp has changed, there is no need to compare the other columns.
    String sameStamp = version == null ? "" : same(List.of(version)) + " AND ";
    String body =
        CAPTURE.formatted(
            id,
            all.stream().map(name -> name + " text;").collect(joining(" ")),
            sameStamp + unchanged(source),
            IntStream.range(0, all.size())
                .mapToObj(i -> all.get(i) + " := " + values.get(i) + ";")
                .collect(joining("\n    ")),
            String.join(", ", olds),
            String.join(", ", news),
            version("OLD", version),
            Sql.literal(
                "SELECT "
                    + String.join(", ", Lists.concat(keys("($1)", source), keys("($2)", source)))),
            Sql.literal("SELECT " + version("($1)", version)),
            position,
            version == null ? "NULL" : "coalesce(old_version, 0) | 1");
    boolean printsAlike = source.staged().stream().allMatch(Column::printsAlike);
    return function(
        "capture_" + id + "_" + position,
        " SECURITY DEFINER SET search_path = pg_catalog, pg_temp"
            + (printsAlike ? "" : PRINT_SETTINGS),
        body);
  }

  private static String function(String name, String options, String body) {
    return "CREATE OR REPLACE FUNCTION pgbell.%1$s() RETURNS trigger\nLANGUAGE plpgsql%2$s AS %3$s;\nREVOKE ALL ON FUNCTION pgbell.%1$s() FROM PUBLIC;\n\n"
        .formatted(name, options, Sql.body(body));
  }

  /** Compares bytes, which works for types that have no equality. */
  private static String unchanged(Source source) {
    List<String> watched = source.watched();
    return watched == null ? "OLD *= NEW" : same(watched);
  }

  private static String same(List<String> columns) {
    return row("OLD", columns) + " *= " + row("NEW", columns);
  }

  private static String row(String record, List<String> columns) {
    return columns.stream()
        .map(column -> record + "." + Sql.identifier(column))
        .collect(joining(", ", "ROW(", ")::record"));
  }

  private static List<String> variables(String prefix, Source source) {
    return IntStream.rangeClosed(1, source.staged().size()).mapToObj(i -> prefix + i).toList();
  }

  private static List<String> keys(String record, Source source) {
    return source.staged().stream()
        .map(
            column ->
                printed(record, column.name())
                    + (CASTS_DIFFER.contains(column.type()) ? "::" + column.type() + "::text" : ""))
        .toList();
  }

  private static String version(String record, @Nullable String column) {
    return column == null ? "NULL::bigint" : printed(record, column) + "::bigint";
  }

  /**
   * A cast could be a function of the table's owner, which must not run with the definer's rights.
   */
  private static String printed(String record, String column) {
    return "CASE WHEN %1$s.%2$s IS NOT NULL THEN concat(%1$s.%2$s) END"
        .formatted(record, Sql.identifier(column));
  }
}
