package dev.pgbell.plan.render;

import static dev.pgbell.postgres.Sql.indent;
import static dev.pgbell.postgres.Sql.lines;
import static java.util.stream.Collectors.joining;

import dev.pgbell.plan.Plan;
import dev.pgbell.postgres.Sql;
import dev.pgbell.support.Lists;
import java.util.ArrayList;
import java.util.List;

/** The queries that read documents. */
public final class ReadSql {
  /**
   * How many transactions had finished in the statement's snapshot. The reader's own is still open,
   * yet never listed among the open ones.
   */
  private static final String POSITION =
      """
      (SELECT pg_snapshot_xmax(s)::text::bigint - (SELECT count(*) FROM pg_snapshot_xip(s))
              - coalesce(pg_current_xact_id_if_assigned() < pg_snapshot_xmax(s), false)::int
       FROM pg_current_snapshot() AS s)""";

  /**
   * An embed is looked up once for each document, in pages that the last look-up left in memory.
   * Not knowing that, the planner would scan the whole of a small table each time.
   */
  private static final String CACHED_PAGES =
      "SET LOCAL random_page_cost = 0.1; SET LOCAL seq_page_cost = 0.1;\n";

  private final Plan plan;
  private final KeySql keys;
  private final String table;
  private final String document;

  public ReadSql(Plan plan) {
    this.plan = plan;
    this.keys = new KeySql(plan);
    this.table = plan.root().table().name();
    this.document = DocumentSql.of(plan);
  }

  /** The documents of the rows that meet a condition, as a person would want to read the query. */
  public String plain(String condition) {
    return Sql.finish(
        lines(
            "SELECT " + document + " AS document",
            "FROM " + plan.root().table().sql(),
            "WHERE " + condition + (plan.root().where() == null ? "" : " AND " + keys.filter())));
  }

  /**
   * Rows with their versions, all from one snapshot. The first row has no key: its {@code version}
   * is the snapshot's, and its {@code size} is the generation's offset. Each other row has a {@code
   * size} if it passes the filter, and a {@code document} while the sizes stay within the budget.
   *
   * @param rendered whether documents are made, or each is an empty text
   */
  public String versioned(
      int generation, String condition, int limit, int budgetBytes, boolean rendered) {
    List<String> names = DocumentSql.numbered("key_", plan.key());
    List<String> columns =
        new ArrayList<>(
            Lists.map(DocumentSql.columnsOf(table, plan.key()), column -> column + "::text"));
    columns.add(
        plan.routing() == null
            ? "NULL::text"
            : Sql.qualified(table, plan.routing().name()) + "::text");
    columns.add(
        plan.versionColumn() == null ? "NULL::bigint" : Sql.qualified(table, plan.versionColumn()));
    columns.add(plan.root().table().takesTriggers() ? Sql.qualified(table, "xmin") : "NULL::xid");
    columns.add(
        "CASE WHEN " + keys.filter() + " THEN " + (rendered ? document + "::text" : "''") + " END");
    String header =
        "SELECT "
            + names.stream().map(name -> "NULL::text AS " + name).collect(joining(", "))
            + ", NULL::text AS routing, 2 * "
            + POSITION
            + " AS version, NULL::xid AS writer, version_offset AS size, NULL::text AS document"
            + " FROM pgbell.generation WHERE id = "
            + generation;
    String fits = "octet_length(document) <= " + budgetBytes;
    return keys.preamble()
        + CACHED_PAGES
        + Sql.finish(
            lines(
                header,
                "UNION ALL",
                "SELECT "
                    + String.join(", ", names)
                    + ", routing, version, writer, octet_length(document),",
                "  CASE WHEN "
                    + fits
                    + " AND sum(octet_length(document)) FILTER (WHERE "
                    + fits
                    + ") OVER (ROWS UNBOUNDED PRECEDING) <= "
                    + budgetBytes
                    + " THEN document END",
                "FROM (",
                indent(
                    lines(
                        "SELECT " + Sql.commaLines(columns),
                        "FROM " + plan.root().table().sql(),
                        "WHERE " + condition,
                        "LIMIT " + limit)),
                ") AS found ("
                    + String.join(", ", names)
                    + ", routing, version, writer, document)"));
  }
}
