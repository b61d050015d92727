package dev.pgbell.plan.catalog;

import dev.pgbell.config.Text;
import dev.pgbell.plan.Routine;
import dev.pgbell.plan.ValueType;
import dev.pgbell.postgres.DatabaseException;
import dev.pgbell.postgres.Row;
import dev.pgbell.spi.PgbellException;
import dev.pgbell.support.Lists;
import dev.pgbell.support.Words;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * What an index's snippets and views read, according to PostgreSQL. A snippet is made into a
 * temporary view and taken back, so that the server's own parser is the only one.
 *
 * <p>{@code pg_depend} gives the columns. It leaves out built-in functions, whole-row references
 * and how often a table is read, so those are picked from the stored parse tree.
 */
public final class Reads {
  private static final Pattern RELATION = Pattern.compile(":rtekind 0 :relid (\\d+)");
  private static final Pattern WHOLE_ROW = Pattern.compile(":varattno 0 :vartype (\\d+)");
  private static final Pattern FUNCTION =
      Pattern.compile(":(?:funcid|opfuncid|aggfnoid|winfnoid) (\\d+)");
  private static final Pattern DATE_VALUE =
      Pattern.compile(":(?:consttype|resulttype) (1082|1114|1184) ");
  private static final Pattern RELATIVE_DATE =
      Pattern.compile("(?i)'\\s*(now|today|tomorrow|yesterday)\\b");
  private static final Set<String> UNSTEADY_BUILT_INS =
      Set.of("now", "statement_timestamp", "transaction_timestamp", "current_setting");

  private static final String PROBE = "'pg_temp.pgbell_probe'::regclass";

  /** A stored query: its parse tree, and the columns that it uses as "oid name". */
  private record Parsed(long owner, String tree, List<String> columns) {}

  /** Something that the reader's SQL does. */
  public record Use(Text reader, String what) {}

  private final Catalog catalog;
  private final Map<Long, Set<String>> columns = new HashMap<>();
  private final Set<Long> wholeRows = new HashSet<>();
  private final Map<Long, Use> tables = new LinkedHashMap<>();
  private final Set<String> followed = new HashSet<>();
  private final List<Use> unsteady = new ArrayList<>();
  private final Set<Routine> routines = new TreeSet<>(Comparator.comparing(Routine::identity));
  private final List<Use> unwatchable = new ArrayList<>();
  private boolean anySnippet;

  public Reads(Catalog catalog) {
    this.catalog = catalog;
  }

  /**
   * Notes what a query with one column reads, and returns that column's type.
   *
   * @param scope the relations that stand around the snippet, which the plan already joins
   */
  public ValueType probe(Text snippet, String query, List<Relation> scope) {
    record Probed(Parsed parsed, long type, int modifier) {}
    Probed probed;
    try {
      probed =
          catalog
              .session()
              .peek(
                  "CREATE TEMPORARY VIEW pgbell_probe (value) AS "
                      + query
                      + ";\nSELECT atttypid, atttypmod, rule.* FROM ("
                      + ruleOf(PROBE)
                      + ") rule JOIN pg_attribute ON attrelid = owner AND attnum = 1",
                  row -> new Probed(parsed(row), row.number("atttypid"), row.integer("atttypmod")))
              .getFirst();
    } catch (DatabaseException e) {
      throw refusal(snippet, e);
    }
    anySnippet = true;
    if (RELATIVE_DATE.matcher(snippet.value()).find()
        && DATE_VALUE.matcher(probed.parsed().tree()).find()) {
      unsteady.add(new Use(snippet, "a date such as 'now'"));
    }
    note(probed.parsed(), snippet, Lists.map(scope, Relation::oid));
    noteRoutines(numbers(RELATION, probed.parsed()), numbers(FUNCTION, probed.parsed()));
    return catalog.valueType(probed.type(), probed.modifier());
  }

  /** What to throw when PostgreSQL will not take SQL that was made from {@code text}. */
  public static PgbellException refusal(Text text, DatabaseException e) {
    return e.mayPass() || e.hasState("42501")
        ? e
        : text.problem(
            "PostgreSQL refuses \""
                + Words.shorten(Words.oneLine(text.value().strip()), 80)
                + "\": "
                + e.reason()
                + ".");
  }

  /** Notes a view that the plan names, and what it reads. */
  public void view(Relation view, Text reader) {
    noteRoutines(List.of(String.valueOf(view.oid())), List.of());
    followView(view, reader);
  }

  /** Those that are named directly. The catalogue leads from them to the rest. */
  public List<Routine> routines() {
    return List.copyOf(routines);
  }

  private void noteRoutines(List<String> relations, List<String> functions) {
    routines.addAll(
        catalog
            .session()
            .query(
                """
                SELECT named.name, identity FROM (
                  SELECT relname, tableoid, oid FROM pg_class WHERE oid = ANY (?::oid[]) AND relkind = 'v'
                  UNION ALL
                  SELECT proname, tableoid, oid FROM pg_proc WHERE oid = ANY (?::oid[]) AND pronamespace <> 'pg_catalog'::regnamespace
                ) AS named (name, class, object), pg_identify_object(class, object, 0)
                """,
                row -> new Routine(row.text("name"), row.text("identity")),
                relations,
                functions));
  }

  private void followView(Relation view, Text reader) {
    if (followed.add("view " + view.oid())) {
      note(catalog.session().one(ruleOf("?::oid"), Reads::parsed, view.oid()), reader, List.of());
    }
  }

  /** The tables that are read other than through the plan's own joins, by oid. */
  public Map<Long, Use> tables() {
    return tables;
  }

  public Set<String> columnsOf(Relation relation) {
    return columns.getOrDefault(relation.oid(), Set.of());
  }

  public boolean readsWholeRow(Relation relation) {
    return wholeRows.contains(relation.oid());
  }

  /** Whatever can change its value with no write to any table. */
  public List<Use> unsteady() {
    return unsteady;
  }

  public void noteUnwatchable(Relation relation, Text reader) {
    unwatchable.add(new Use(reader, relation.table().toString()));
  }

  /** The foreign tables and materialised views that are read. */
  public List<Use> unwatchable() {
    return unwatchable;
  }

  public boolean anySnippet() {
    return anySnippet;
  }

  private void note(Parsed query, Text reader, List<Long> scope) {
    for (String used : query.columns()) {
      String[] parts = used.split(" ", 2);
      columns.computeIfAbsent(Long.parseLong(parts[0]), oid -> new HashSet<>()).add(parts[1]);
    }
    wholeRows.addAll(
        catalog
            .session()
            .query(
                "SELECT typrelid FROM pg_type WHERE oid = ANY (?::oid[])",
                row -> row.number("typrelid"),
                numbers(WHOLE_ROW, query)));
    if (query.tree().contains("{SQLVALUEFUNCTION")) {
      unsteady.add(new Use(reader, "a value such as current_date"));
    }
    List<Long> read = new ArrayList<>(Lists.map(numbers(RELATION, query), Long::valueOf));
    scope.forEach(read::remove);
    read.removeIf(oid -> oid == query.owner());
    for (long oid : read) {
      Relation relation = catalog.relation(oid, reader);
      if (relation.isView()) {
        followView(relation, reader);
      } else if (!relation.table().takesTriggers()) {
        noteUnwatchable(relation, reader);
      } else {
        tables.putIfAbsent(oid, new Use(reader, relation.table().toString()));
      }
    }
    numbers(FUNCTION, query).forEach(function -> followFunction(function, reader));
  }

  private void followFunction(String oid, Text reader) {
    record Called(String name, boolean builtIn, boolean trusted, boolean unsteady, Parsed body) {}
    if (!followed.add("function " + oid)) {
      return;
    }
    // An aggregate calls itself immutable, whatever the functions that it is made of do.
    catalog
        .session()
        .query(
            """
            SELECT step::oid FROM pg_aggregate, unnest(ARRAY[aggtransfn, aggfinalfn]) AS step
            WHERE aggfnoid = ?::oid
            """,
            row -> row.text("step"),
            oid)
        .forEach(step -> followFunction(step, reader));
    Optional<Called> found =
        catalog
            .session()
            .first(
                "SELECT 0 AS owner, coalesce(prosqlbody::text, '') AS tree, "
                    + columnsUsedBy("pg_proc", "p.oid")
                    + ",\n"
                    + """
                      proname, pronamespace = 'pg_catalog'::regnamespace AS built_in,
                      provolatile = 'i' OR (provolatile = 's' AND lanname IN ('c', 'internal')) AS trusted,
                      provolatile = 'v' OR (proname = 'age' AND pronargs = 1) AS unsteady
                    FROM pg_proc p JOIN pg_language l ON l.oid = prolang WHERE p.oid = ?::oid\
                    """,
                row ->
                    new Called(
                        row.text("proname"),
                        row.flag("built_in"),
                        row.flag("trusted"),
                        row.flag("unsteady"),
                        parsed(row)),
                oid);
    found.ifPresent(function -> {
      if (function.builtIn() && !function.name().contains("_to_xml")) {
        if (function.unsteady() || UNSTEADY_BUILT_INS.contains(function.name())) {
          unsteady.add(new Use(reader, function.name() + "()"));
        }
      } else if (!function.body().tree().isEmpty()) {
        note(function.body(), reader, List.of());
      } else if (function.builtIn() || !function.trusted()) {
        throw reader.problem(
            "PostgreSQL cannot tell which tables "
                + function.name()
                + "() reads, so documents would go stale unnoticed. If it reads none, declare it IMMUTABLE. Otherwise give it a BEGIN ATOMIC body, or write its SQL here, and list those tables under \"watch\".");
      }
    });
  }

  private static String ruleOf(String view) {
    return "SELECT ev_class::oid AS owner, ev_action::text AS tree, "
        + columnsUsedBy("pg_rewrite", "r.oid")
        + " FROM pg_rewrite r WHERE ev_class = "
        + view
        + " AND ev_type = '1'";
  }

  private static String columnsUsedBy(String catalogTable, String oid) {
    return "ARRAY(SELECT refobjid || ' ' || attname FROM pg_depend JOIN pg_attribute ON attrelid = refobjid AND attnum = refobjsubid"
        + " WHERE refclassid = 'pg_class'::regclass AND classid = '"
        + catalogTable
        + "'::regclass AND objid = "
        + oid
        + ") AS columns";
  }

  private static Parsed parsed(Row row) throws SQLException {
    return new Parsed(row.number("owner"), row.text("tree"), row.texts("columns"));
  }

  private static List<String> numbers(Pattern pattern, Parsed query) {
    return pattern.matcher(query.tree()).results().map(match -> match.group(1)).toList();
  }
}
