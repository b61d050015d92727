package dev.pgbell.plan.compile;

import static java.util.stream.Collectors.joining;

import dev.pgbell.plan.Column;
import dev.pgbell.plan.Plan;
import dev.pgbell.plan.Source;
import dev.pgbell.plan.Source.Hop;
import dev.pgbell.plan.Table;
import dev.pgbell.plan.catalog.Catalog;
import dev.pgbell.postgres.Session;
import dev.pgbell.postgres.Sql;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the joins that would scan a whole table each time that a row changes. */
public final class JoinIndexes {
  private JoinIndexes() {}

  /** One sentence for each missing index, with the statement that makes it. */
  public static List<String> missing(Session session, Plan plan) {
    Set<Map.Entry<Table, List<Column>>> lookups = new LinkedHashSet<>();
    lookups.add(Map.entry(plan.root().table(), plan.key()));
    for (Source source : plan.sources()) {
      for (Hop hop : source.hops()) {
        lookups.add(Map.entry(hop.child(), hop.join().child()));
        lookups.add(Map.entry(hop.parent(), hop.join().parent()));
        if (hop.ancestors() != null) {
          lookups.add(Map.entry(hop.child(), hop.ancestors().parent()));
        }
      }
    }
    Catalog catalog = new Catalog(session);
    return lookups.stream()
        .filter(lookup -> !catalog.hasIndexOn(lookup.getKey(), lookup.getValue()))
        .map(lookup -> advice(lookup.getKey(), lookup.getValue()))
        .toList();
  }

  private static String advice(Table table, List<Column> columns) {
    String list =
        columns.stream().map(column -> Sql.identifier(column.name())).collect(joining(", "));
    String concurrently = table.kind() == Table.Kind.PARTITIONED ? "" : "CONCURRENTLY ";
    return table
        + " has no index on ("
        + String.join(", ", Column.names(columns))
        + "), so changes are slow to follow. Run: CREATE INDEX "
        + concurrently
        + "ON "
        + table.sql()
        + " ("
        + list
        + ");";
  }
}
