package dev.pgbell.plan.render;

import static dev.pgbell.plan.render.DocumentSql.columnsOf;
import static dev.pgbell.plan.render.DocumentSql.equal;
import static dev.pgbell.plan.render.DocumentSql.numbered;
import static java.util.stream.Collectors.joining;

import dev.pgbell.plan.Column;
import dev.pgbell.plan.Join;
import dev.pgbell.plan.KeyRange;
import dev.pgbell.plan.Plan;
import dev.pgbell.plan.Source;
import dev.pgbell.plan.Source.Hop;
import dev.pgbell.plan.Table;
import dev.pgbell.postgres.Sql;
import dev.pgbell.support.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * SQL that picks root rows, and queries that find their keys. Each query has one column, {@code
 * key}, a text array, and is run after {@link #preamble}.
 */
public final class KeySql {
  private final Plan plan;
  private final List<String> key;

  public KeySql(Plan plan) {
    this.plan = plan;
    this.key = columnsOf(plan.root().table().name(), plan.key());
  }

  /** Statements that make names in snippets mean what they meant when the plan was made. */
  public String preamble() {
    return plan.searchPath().isEmpty()
        ? ""
        : "SET LOCAL search_path = "
            + String.join(", ", Lists.map(plan.searchPath(), Sql::identifier))
            + ";\n";
  }

  /** The condition that picks the rows with these keys. */
  public String among(List<List<String>> keys) {
    return amongArrays(arrays(plan.key(), keys));
  }

  /** The same for any keys, which {@link #parameters} gives. */
  public String amongParameters() {
    // In a subquery, the text is converted once and not for each row.
    return amongArrays(
        plan.key().stream()
            .map(column -> "(SELECT ?::text::%1$s[])::%1$s[]".formatted(column.type()))
            .collect(joining(", ")));
  }

  public List<String> parameters(List<List<String>> keys) {
    return IntStream.range(0, key.size())
        .mapToObj(i -> Sql.arrayText(Lists.map(keys, tuple -> tuple.get(i))))
        .toList();
  }

  private String amongArrays(String arrays) {
    return key.size() == 1
        ? key.getFirst() + " = ANY (" + arrays + ")"
        : row(key) + " IN (SELECT * FROM unnest(" + arrays + "))";
  }

  /** The condition that picks a range. A row with a null in its key is never a document. */
  public String within(KeyRange range) {
    List<String> conditions = new ArrayList<>(Lists.map(key, column -> column + " IS NOT NULL"));
    if (!range.after().isEmpty()) {
      conditions.add(row(key) + " > " + bound(range.after()));
    }
    if (!range.upTo().isEmpty()) {
      conditions.add(row(key) + " <= " + bound(range.upTo()));
    }
    return String.join(" AND ", conditions);
  }

  /** The keys in a range, in order, after skipping some. */
  public String list(KeyRange range, int skip, int limit) {
    String page =
        "SELECT "
            + String.join(", ", key)
            + from(within(range))
            + " ORDER BY "
            + String.join(", ", key)
            + " OFFSET "
            + skip
            + " LIMIT "
            + limit;
    return asKeys(page);
  }

  /** The keys of the rows that meet a condition that a user wrote. */
  public String matching(String condition) {
    return asKeys(
        "SELECT "
            + String.join(", ", key)
            + from(within(KeyRange.ALL) + " AND " + Sql.snippet(condition)));
  }

  /** A query with no columns, and a row for each document in the range. */
  public String documents(KeyRange range) {
    return "SELECT" + from(within(range) + " AND " + filter());
  }

  /** The condition under which a root row is a document. */
  public String filter() {
    return plan.root().where() == null ? "true" : Sql.snippet(plan.root().where());
  }

  /**
   * The keys of the documents that rows of a source lead to, given the values that were staged.
   * Filters are left out: a row that has just stopped passing one must be found too. A key may come
   * more than once, so that a limit can stop the query early.
   */
  public String resolve(Source source, List<List<String>> staged) {
    String values = "SELECT * FROM unnest(" + arrays(source.staged(), staged) + ")";
    for (int i = 0; i < source.hops().size(); i++) {
      Hop hop = source.hops().get(i);
      if (hop.ancestors() != null) {
        values = withDescendants(values, hop.child(), hop.ancestors());
      }
      values =
          climb(
              values,
              hop,
              i + 1 < source.hops().size() ? source.hops().get(i + 1).join().child() : plan.key());
    }
    return asKeys("SELECT * FROM (" + values + ") AS found WHERE found.* IS NOT NULL");
  }

  /** From values of a hop's child columns to the wanted columns of its parent. */
  private static String climb(String values, Hop hop, List<Column> wanted) {
    Join join = hop.join();
    if (join.gives(wanted)) {
      List<String> given = Lists.map(wanted, column -> "c" + (join.parent().indexOf(column) + 1));
      return "SELECT "
          + cast(given, wanted)
          + " FROM ("
          + values
          + ") AS child "
          + row(numbered("c", join.child()));
    }
    return "SELECT "
        + cast(columnsOf("parent", wanted), wanted)
        + " FROM "
        + hop.parent().sql()
        + " AS parent WHERE "
        + row(columnsOf("parent", join.parent()))
        + " IN ("
        + values
        + ")";
  }

  private static String withDescendants(String values, Table table, Join step) {
    return "WITH RECURSIVE down "
        + row(numbered("c", step.child()))
        + " AS (("
        + values
        + ") UNION SELECT "
        + String.join(", ", Lists.map(step.child(), KeySql::belowAsStaged))
        + " FROM "
        + table.sql()
        + " AS below JOIN down ON "
        + equal(columnsOf("below", step.parent()), numbered("down.c", step.child()))
        + ") SELECT * FROM down";
  }

  /** Both halves of a recursive query must agree on the collation as well as the type. */
  private static String belowAsStaged(Column column) {
    return Sql.qualified("below", column.name())
        + "::"
        + column.type()
        + (Set.of("text", "bpchar").contains(column.type()) ? " COLLATE \"default\"" : "");
  }

  private String asKeys(String query) {
    List<String> names = numbered("c", key);
    return "SELECT ARRAY["
        + String.join(", ", Lists.map(names, name -> name + "::text"))
        + "] AS key FROM ("
        + query
        + ") AS keys "
        + row(names);
  }

  private String from(String condition) {
    return " FROM " + plan.root().table().sql() + " WHERE " + condition;
  }

  private String bound(List<String> values) {
    return "(" + cast(Lists.map(values, Sql::literal), plan.key()) + ")";
  }

  /** One typed array for each column of the tuples. */
  static String arrays(List<Column> columns, List<List<String>> tuples) {
    return IntStream.range(0, columns.size())
        .mapToObj(i ->
            Sql.array(Lists.map(tuples, tuple -> tuple.get(i)))
                + "::"
                + columns.get(i).type()
                + "[]")
        .collect(joining(", "));
  }

  private static String cast(List<String> values, List<Column> columns) {
    return IntStream.range(0, values.size())
        .mapToObj(i -> values.get(i) + "::" + columns.get(i).type())
        .collect(joining(", "));
  }

  private static String row(List<String> values) {
    return "(" + String.join(", ", values) + ")";
  }

  /**
   * These keys as PostgreSQL spells them, such as 7 for 007. Fails if one is not of the key's type.
   */
  public String spelled(List<List<String>> keys) {
    return asKeys("SELECT * FROM unnest(" + arrays(plan.key(), keys) + ")");
  }
}
