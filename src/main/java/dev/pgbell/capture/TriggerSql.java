package dev.pgbell.capture;

import static java.util.stream.Collectors.joining;

import dev.pgbell.plan.Column;
import dev.pgbell.plan.Plan;
import dev.pgbell.plan.Source;
import dev.pgbell.plan.ValueType;
import dev.pgbell.postgres.Sql;
import dev.pgbell.store.VersionSql;
import dev.pgbell.support.Lists;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The trigger functions of a plan. They read no table, and name columns only inside blocks that
 * catch every error, so that no schema change can make them fail a write.
 */
@SuppressWarnings("InlineFormatString") // Each function reads better whole.
final class TriggerSql {
  /** Each transaction sets up anew every expression that it reaches, so rare ones are nested. */
  private static final String CAPTURE =
      """

      DECLARE
        %2$s
        old_version bigint;
        rang boolean;
      BEGIN
        BEGIN
          IF %3$s THEN
            IF %4$s THEN
              RETURN NULL;
            END IF;
          END IF;
          %5$s
        EXCEPTION WHEN OTHERS THEN
          -- A column is gone, or has changed its type since this session planned the lines above.
          BEGIN
            EXECUTE %8$s INTO %6$s, %7$s USING OLD, NEW;
          EXCEPTION WHEN OTHERS THEN
            PERFORM pgbell.stage_reconcile(%1$s);
            RETURN NULL;
          END;
        END;
        IF (%6$s) IS DISTINCT FROM (%7$s) AND TG_OP <> 'INSERT' THEN%9$s
          INSERT INTO pgbell.staging (definition, source, keys, version) VALUES (%1$s, %10$s, ARRAY[%6$s], old_version);
        END IF;
        IF TG_OP <> 'DELETE' THEN
          INSERT INTO pgbell.staging (definition, source, keys) VALUES (%1$s, %10$s, ARRAY[%7$s]);
        END IF;
        rang := pgbell.ring(%1$s);
        RETURN NULL;
      END
      """;

  private static final String DELETE_VERSION =
      """
      BEGIN
        old_version := %1$s;
      EXCEPTION WHEN OTHERS THEN
        BEGIN
          EXECUTE %2$s INTO old_version USING OLD;
        EXCEPTION WHEN OTHERS THEN
          old_version := 1;
        END;
      END;
      """;

  private static final String STAMP =
      """

      BEGIN
        IF %1$s THEN
          NEW.%3$s := %4$s;
        ELSIF TG_OP = 'INSERT' OR NOT %2$s THEN
          NEW.%3$s := %4$s;
        END IF;
        RETURN NEW;
      EXCEPTION WHEN OTHERS THEN
        -- The comparison no longer fits the table, so every update counts as a change.
        BEGIN
          NEW.%3$s := %4$s;
          RETURN NEW;
        EXCEPTION WHEN OTHERS THEN
          RETURN NEW;
        END;
      END
      """;

  private static final Set<ValueType.Kind> QUICK_TO_COMPARE =
      EnumSet.of(
          ValueType.Kind.BOOLEAN,
          ValueType.Kind.SMALLINT,
          ValueType.Kind.INTEGER,
          ValueType.Kind.BIGINT,
          ValueType.Kind.REAL,
          ValueType.Kind.DOUBLE,
          ValueType.Kind.DATE,
          ValueType.Kind.TIMESTAMP,
          ValueType.Kind.TIMESTAMPTZ);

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
              "stamp_" + id,
              "",
              STAMP.formatted(
                  plainlyChanged(plan), unchanged(plan.sources().getFirst()), column, next)));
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
    String body =
        CAPTURE.formatted(
            id,
            all.stream().map(name -> name + " text;").collect(joining(" ")),
            // Where the stamp has changed, there is no need to compare the other columns.
            "TG_OP = 'UPDATE'" + (version == null ? "" : " AND " + same(List.of(version))),
            unchanged(source),
            IntStream.range(0, all.size())
                .mapToObj(i -> all.get(i) + " := " + values.get(i) + ";")
                .collect(joining("\n    ")),
            String.join(", ", olds),
            String.join(", ", news),
            Sql.literal(
                "SELECT "
                    + String.join(", ", Lists.concat(keys("($1)", source), keys("($2)", source)))),
            version == null ? "" : readDeleteVersion(version),
            position);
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

  /**
   * Most updates change a number or a time, which shows without copying the row. An operator could
   * be the table owner's, so this is only for a function that runs with the writer's rights.
   */
  private static String plainlyChanged(Plan plan) {
    List<String> watched =
        Objects.requireNonNullElse(plan.sources().getFirst().watched(), List.of());
    List<String> tests =
        plan.root().fields().stream()
            .filter(field -> QUICK_TO_COMPARE.contains(field.type().kind()))
            .flatMap(field -> Stream.ofNullable(field.column()))
            .filter(watched::contains)
            .map(column -> "OLD.%1$s IS DISTINCT FROM NEW.%1$s".formatted(Sql.identifier(column)))
            .toList();
    return tests.isEmpty() ? "false" : String.join(" OR ", tests);
  }

  private static String readDeleteVersion(String column) {
    UnaryOperator<String> of = record -> "coalesce(" + printed(record, column) + "::bigint, 0) | 1";
    return ("\n" + DELETE_VERSION.indent(4).stripTrailing())
        .formatted(of.apply("OLD"), Sql.literal("SELECT " + of.apply("($1)")));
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
        .map(column ->
            printed(record, column.name())
                + (CASTS_DIFFER.contains(column.type()) ? "::" + column.type() + "::text" : ""))
        .toList();
  }

  /**
   * A cast could be a function of the table's owner, which must not run with the definer's rights.
   */
  private static String printed(String record, String column) {
    return "CASE WHEN %1$s.%2$s IS NOT NULL THEN concat(%1$s.%2$s) END"
        .formatted(record, Sql.identifier(column));
  }
}
