package dev.pgbell.plan.render;

import static dev.pgbell.postgres.Sql.lines;
import static java.util.stream.Collectors.joining;

import dev.pgbell.plan.Plan;
import dev.pgbell.postgres.Sql;
import dev.pgbell.support.Lists;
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
       FROM pg_current_snapshot() AS s)\
      """;

  /**
   * An embed is looked up once for each document, in pages that the last look-up left in memory.
   * Not knowing that, the planner would scan the whole of a small table each time.
   */
  private static final String CACHED_PAGES =
      "SET LOCAL random_page_cost = 0.1; SET LOCAL seq_page_cost = 0.1;\n";

  private final Plan plan;
  private final KeySql keys;
  private final String document;
  private final String keyNames;
  private final String header;
  private final String rootColumns;

  public ReadSql(Plan plan) {
    this.plan = plan;
    this.keys = new KeySql(plan);

    this.document = Sql.finish(DocumentSql.of(plan));
    List<String> names = DocumentSql.numbered("key_", plan.key());
    this.keyNames = String.join(", ", names);
    this.header =
        keys.preamble()
            + (plan.root().embeds().isEmpty() ? "" : CACHED_PAGES)
            + "SELECT "
            + names.stream().map(name -> "NULL::text AS " + name).collect(joining(", "))
            + ", NULL::text AS routing, 2 * "
            + POSITION
            + " AS version, NULL::xid AS writer, version_offset AS size, NULL::text AS document";
    this.rootColumns = String.join(", ", rootColumns(plan));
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
    String fits = "octet_length(document) <= " + budgetBytes;
    return String.join(
        "\n",
        header + " FROM pgbell.generation WHERE id = " + generation,
        "UNION ALL",
        "SELECT " + keyNames + ", routing, version, writer, octet_length(document),",
        "  CASE WHEN "
            + fits
            + " AND sum(octet_length(document)) FILTER (WHERE "
            + fits
            + ") OVER (ROWS UNBOUNDED PRECEDING) <= "
            + budgetBytes
            + " THEN document END",
        "FROM (",
        "  SELECT " + rootColumns + ",",
        "  CASE WHEN "
            + keys.filter()
            + " THEN "
            + (rendered ? document + "::text" : "''")
            + " END",
        "  FROM " + plan.root().table().sql(),
        "  WHERE " + condition,
        "  LIMIT " + limit,
        ") AS found (" + keyNames + ", routing, version, writer, document)");
  }

  /** The key, the routing value, the stamp and the writer. */
  private static List<String> rootColumns(Plan plan) {
    String table = plan.root().table().name();
    return Lists.concat(
        Lists.map(DocumentSql.columnsOf(table, plan.key()), column -> column + "::text"),
        List.of(
            plan.routing() == null
                ? "NULL::text"
                : Sql.qualified(table, plan.routing().name()) + "::text",
            plan.versionColumn() == null
                ? "NULL::bigint"
                : Sql.qualified(table, plan.versionColumn()) + "::bigint",
            plan.root().table().takesTriggers() ? Sql.qualified(table, "xmin") : "NULL::xid"));
  }
}
