package dev.pgbell.plan.compile;

import dev.pgbell.config.Text;
import dev.pgbell.plan.ValueType;
import dev.pgbell.plan.catalog.Reads;
import dev.pgbell.plan.catalog.Relation;
import dev.pgbell.postgres.Sql;
import dev.pgbell.support.Lists;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows that a snippet may name: those of each level from the root down to its own. */
record Scope(Reads reads, List<String> levels, List<Relation> relations) {
  static Scope of(Reads reads, Relation root) {
    return new Scope(reads, List.of(), List.of()).with(root, null, "");
  }

  /** The scope inside an embed. */
  Scope with(Relation rows, @Nullable Relation link, String linkAlias) {
    String from =
        rows.table().sql()
            + (link == null ? "" : ", " + link.table().sql() + " AS " + Sql.identifier(linkAlias));
    return new Scope(
        reads,
        Lists.concat(levels, List.of(from)),
        Lists.concat(relations, link == null ? List.of(rows) : List.of(link, rows)));
  }

  /** The innermost table. */
  Relation own() {
    return relations.getLast();
  }

  /** An expression over one row. Repeating it in the filter makes PostgreSQL refuse any other. */
  ValueType expression(Text sql) {
    return probe(sql, Sql.snippet(sql.value()), " WHERE " + Sql.snippet(sql.value()) + " IS NULL");
  }

  ValueType aggregate(Text sql) {
    return probe(sql, Sql.snippet(sql.value()), " HAVING true");
  }

  @Nullable String condition(@Nullable Text sql) {
    if (sql == null) {
      return null;
    }
    probe(sql, "1", " WHERE " + Sql.snippet(sql.value()));
    return sql.value();
  }

  String ordering(Text sql) {
    probe(sql, "1", " ORDER BY " + Sql.clause(sql.value()));
    return Sql.clause(sql.value());
  }

  private ValueType probe(Text snippet, String value, String clause) {
    String query = "SELECT " + value + " FROM " + levels.getLast() + clause;
    for (int level = levels.size() - 2; level >= 0; level--) {
      query = "SELECT (" + query + ") FROM " + levels.get(level);
    }
    return reads.probe(snippet, query, relations);
  }
}
