package dev.pgbell.plan.render;

import static dev.pgbell.postgres.Sql.identifier;
import static dev.pgbell.postgres.Sql.indent;
import static dev.pgbell.postgres.Sql.lines;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pgbell.plan.Column;
import dev.pgbell.plan.Embed;
import dev.pgbell.plan.Embed.Link;
import dev.pgbell.plan.Field;
import dev.pgbell.plan.Join;
import dev.pgbell.plan.Plan;
import dev.pgbell.plan.Rows;
import dev.pgbell.plan.Table;
import dev.pgbell.postgres.Sql;
import dev.pgbell.support.Lists;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The expression that renders one root row as JSON. Each table goes by its own name, as snippets
 * expect, and every name of ours that a snippet could see starts with {@code pgbell_}.
 */
final class DocumentSql {
  private static final String CHAIN = "pgbell_chain";
  private static final String PARENT = "pgbell_parent";

  /** The members of an object, and the joins that its flattened embeds need. */
  private record Members(Map<String, String> values, List<String> joins) {}

  private DocumentSql() {}

  static String of(Plan plan) {
    Members members = members(plan.root(), null);
    if (plan.indexedAt() != null) {
      members.values().put(plan.indexedAt(), "statement_timestamp()");
    }
    return object(members);
  }

  private static Members members(Rows rows, @Nullable Link link) {
    Members members = new Members(new LinkedHashMap<>(), new ArrayList<>());
    rows.fields()
        .forEach(field -> members.values().put(field.name(), value(field, rows.table().name())));
    if (link != null) {
      link.fields()
          .forEach(
              field -> members.values().put(field.name(), value(field, link.alias(rows.table()))));
    }
    for (Embed embed : rows.embeds()) {
      if (embed.shape() == Embed.Shape.FLATTENED) {
        flatten(embed, rows.table(), members);
      } else {
        members.values().put(embed.name(), embed(embed, rows.table()));
      }
    }
    return members;
  }

  private static String value(Field field, String alias) {
    return field.sql() == null
        ? ValueSql.ofColumn(Sql.qualified(alias, requireNonNull(field.column())), field.type())
        : ValueSql.ofExpression(Sql.snippet(field.sql()), field.type());
  }

  /** Built from a row, because {@code json_build_object} stops at 50 members. */
  private static String object(Members members) {
    List<String> columns =
        Lists.map(
            members.values().entrySet(),
            member -> member.getValue() + " AS " + identifier(member.getKey()));
    String from =
        members.joins().isEmpty()
            ? ""
            : lines("FROM (SELECT) AS pgbell_one", lines(members.joins()));
    return lines(
        "(SELECT row_to_json(pgbell_row.*) FROM (",
        indent(lines("SELECT", indent(Sql.commaLines(columns)), from)),
        ") AS pgbell_row)");
  }

  private static void flatten(Embed embed, Table parent, Members into) {
    Members lifted = members(embed.rows(), embed.link());
    String alias = "pgbell_flat_" + (into.joins().size() + 1);
    List<String> columns = new ArrayList<>();
    lifted
        .values()
        .forEach((name, value) -> {
          String column = "pgbell_" + (columns.size() + 1);
          columns.add(value + " AS " + column);
          into.values().put(name, alias + "." + column);
        });
    String tiebreak = "ROW(" + String.join(", ", lifted.values().values()) + ")";
    String query = select(Sql.commaLines(columns), embed, parent, lifted.joins(), tiebreak);
    into.joins()
        .add(
            lines(
                "LEFT JOIN LATERAL (",
                indent(query),
                ") AS "
                    + alias
                    + " ON "
                    + (embed.when() == null ? "true" : Sql.snippet(embed.when()))));
  }

  private static String embed(Embed embed, Table parent) {
    String value =
        embed.shape() == Embed.Shape.AGGREGATE ? aggregate(embed, parent) : rows(embed, parent);
    if (embed.when() == null) {
      return value;
    }
    return "CASE WHEN "
        + Sql.snippet(embed.when())
        + " THEN "
        + value
        + (embed.many() ? " ELSE '[]' END" : " END");
  }

  private static String rows(Embed embed, Table parent) {
    String value =
        embed.shape() == Embed.Shape.VALUE
            ? "to_json("
                + value(embed.rows().fields().getFirst(), embed.rows().table().name())
                + ")"
            : object(members(embed.rows(), embed.link()));
    String query = indent(select(value + " AS pgbell_value", embed, parent, List.of(), value));
    return embed.many() ? lines("array_to_json(ARRAY(", query, "))") : lines("(", query, ")");
  }

  private static String aggregate(Embed embed, Table parent) {
    Field field = embed.rows().fields().getFirst();
    String value = Sql.snippet(requireNonNull(field.sql()));
    boolean anyOrder = embed.order().isEmpty() && embed.orderIsTotal() && embed.ancestors() == null;
    String query =
        anyOrder
            ? select(value, embed, parent, List.of(), "")
            : lines("SELECT " + value, sortedRows(embed, parent));
    return ValueSql.ofExpression(lines("(", indent(query), ")"), field.type());
  }

  /** A FROM clause with an embed's rows sorted and cut, and each table under its own name. */
  private static String sortedRows(Embed embed, Table parent) {
    Table table = embed.rows().table();
    String own = identifier(table.name());
    Link link = embed.link();
    if (link == null) {
      return lines(
          "FROM (",
          indent(select(own + ".*", embed, parent, List.of(), own + ".*")),
          ") AS " + own);
    }
    String linked = identifier(link.alias(table));
    String both = own + ".*::" + table.sql() + ", " + linked + ".*::" + link.table().sql();
    return lines(
        "FROM (",
        indent(select(both, embed, parent, List.of(), "ROW(" + both + ")")),
        ") AS pgbell_pair (pgbell_own, pgbell_linked),",
        "LATERAL (SELECT (pgbell_own).*) AS "
            + own
            + ", LATERAL (SELECT (pgbell_linked).*) AS "
            + linked);
  }

  /** Selects from an embed's rows. {@code tiebreak} sorts rows that have no key to sort by. */
  private static String select(
      String columns, Embed embed, Table parent, List<String> joins, String tiebreak) {
    List<String> from = new ArrayList<>();
    List<String> conditions = new ArrayList<>();
    List<String> order = new ArrayList<>(embed.order());
    Table table = embed.rows().table();
    Link link = embed.link();
    if (embed.ancestors() != null) {
      from.add(chain(embed, embed.ancestors(), parent));
      conditions.add(
          equal(
              columnsOf(table.name(), embed.join().child()),
              numbered(CHAIN + ".pgbell_key_", embed.join().child())));
      order.add(CHAIN + ".pgbell_depth DESC");
    } else {
      Join first = link == null ? embed.join() : link.join();
      String firstAlias = link == null ? table.name() : link.alias(table);
      List<String> parentColumns = columnsOf(parent.name(), first.parent());
      if (parent.name().equals(table.name()) || parent.name().equals(firstAlias)) {
        // The inner table hides a parent of the same name, so the parent's columns are taken first.
        from.add(
            "(SELECT "
                + String.join(", ", parentColumns)
                + ") AS "
                + PARENT
                + " ("
                + String.join(", ", numbered("pgbell_", first.parent()))
                + ")");
        parentColumns = numbered(PARENT + ".pgbell_", first.parent());
      }
      conditions.add(equal(columnsOf(firstAlias, first.child()), parentColumns));
      if (link != null) {
        from.add(link.table().sql() + " AS " + identifier(firstAlias));
        conditions.add(
            equal(
                columnsOf(table.name(), embed.join().child()),
                columnsOf(firstAlias, embed.join().parent())));
      }
    }
    from.add(table.sql());
    if (embed.rows().where() != null) {
      conditions.add(Sql.snippet(embed.rows().where()));
    }
    if (!embed.orderIsTotal()) {
      order.add("(" + tiebreak + ")::text");
    }
    return lines(
        "SELECT " + columns,
        "FROM " + String.join(" CROSS JOIN ", from),
        lines(joins),
        "WHERE " + String.join(" AND ", conditions),
        order.isEmpty() ? "" : "ORDER BY " + String.join(", ", order),
        embed.limit() == null ? "" : "LIMIT " + embed.limit());
  }

  /** The keys of the first embedded row and of each row above it. A cycle is followed once. */
  private static String chain(Embed embed, Join step, Table parent) {
    String from = " FROM " + embed.rows().table().sql() + " AS pgbell_step";
    List<String> key = columnsOf("pgbell_step", step.child());
    String columns = String.join(", ", Lists.concat(key, columnsOf("pgbell_step", step.parent())));
    List<String> keyNames = numbered("pgbell_key_", key);
    return lines(
        "(",
        indent(
            lines(
                "WITH RECURSIVE pgbell_up ("
                    + String.join(", ", Lists.concat(keyNames, numbered("pgbell_next_", key)))
                    + ", pgbell_depth) AS (",
                indent(
                    lines(
                        "SELECT "
                            + columns
                            + ", 1"
                            + from
                            + " WHERE "
                            + equal(key, columnsOf(parent.name(), embed.join().parent())),
                        "UNION ALL",
                        "SELECT "
                            + columns
                            + ", pgbell_depth + 1"
                            + from
                            + " JOIN pgbell_up ON "
                            + equal(key, numbered("pgbell_next_", key)))),
                ") CYCLE " + String.join(", ", keyNames) + " SET pgbell_cycle USING pgbell_path",
                "SELECT * FROM pgbell_up WHERE NOT pgbell_cycle")),
        ") AS " + CHAIN);
  }

  static List<String> columnsOf(String alias, List<Column> columns) {
    return Lists.map(columns, column -> Sql.qualified(alias, column.name()));
  }

  /** One name for each item: the prefix, then 1, 2 and so on. */
  static List<String> numbered(String prefix, List<?> items) {
    return IntStream.rangeClosed(1, items.size()).mapToObj(number -> prefix + number).toList();
  }

  static String equal(List<String> left, List<String> right) {
    return IntStream.range(0, left.size())
        .mapToObj(i -> left.get(i) + " = " + right.get(i))
        .collect(joining(" AND "));
  }
}
