package dev.pgbell.plan.compile;

import static java.util.stream.Collectors.toSet;

import dev.pgbell.config.Problems;
import dev.pgbell.config.Text;
import dev.pgbell.plan.Column;
import dev.pgbell.plan.Field;
import dev.pgbell.plan.Join;
import dev.pgbell.plan.Source;
import dev.pgbell.plan.Source.Hop;
import dev.pgbell.plan.catalog.Reads;
import dev.pgbell.plan.catalog.Relation;
import dev.pgbell.support.Lists;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Gathers the ways in which changes reach an index, and refuses a plan that would miss some. */
final class Sources {
  /** A table at one place in the plan, and the columns that the plan itself uses there. */
  record Spot(
      Relation relation, List<Column> staged, List<Hop> hops, Set<String> used, boolean watchOnly) {
    void use(List<Column> columns) {
      used.addAll(Column.names(columns));
    }

    void useFields(List<Field> fields) {
      fields.forEach(field -> Optional.ofNullable(field.column()).ifPresent(used::add));
    }
  }

  private final Reads reads;
  private final List<Spot> spots = new ArrayList<>();

  Sources(Reads reads) {
    this.reads = reads;
  }

  Spot root(Relation relation, List<Column> staged, Text named) {
    return add(new Spot(relation, staged, List.of(), new HashSet<>(), false), named);
  }

  Spot below(
      Spot parent,
      Relation child,
      Join join,
      @Nullable Join ancestors,
      boolean watchOnly,
      Text named) {
    if (watchOnly && parent.relation().isView() && !join.gives(parent.staged())) {
      // A row that the change took out of the view could not be found through the view.
      throw named.problem(
          "A watch on the view "
              + parent.relation().table()
              + " must join on its key ("
              + String.join(", ", Column.names(parent.staged()))
              + "). Watch the table that holds the key, and put this one in a \"watch\" inside it.");
    }
    parent.use(join.parent());
    Hop hop = new Hop(child.table(), parent.relation().table(), join, ancestors);
    Spot spot =
        add(
            new Spot(
                child,
                join.child(),
                Lists.concat(List.of(hop), parent.hops()),
                new HashSet<>(),
                watchOnly),
            named);
    if (ancestors != null) {
      spot.use(ancestors.parent());
    }
    return spot;
  }

  private Spot add(Spot spot, Text named) {
    for (Column column : spot.staged()) {
      if (spot.relation().find(column.name()).filter(Relation.Attribute::virtual).isPresent()) {
        throw named.problem(
            "\""
                + column.name()
                + "\" is a virtual column, whose value triggers cannot see, so it cannot be a key, a routing value or the embedded side of a join. Make it STORED.");
      }
    }
    if (spot.relation().isView()) {
      reads.view(spot.relation(), named);
    } else if (spot.relation().table().takesTriggers()) {
      spots.add(spot);
    } else {
      reads.noteUnwatchable(spot.relation(), named);
    }
    spot.use(spot.staged());
    return spot;
  }

  List<Source> finish(Problems problems) {
    // The root or an embed follows its own join, and a snippet may read other rows of that table.
    Set<Long> covered =
        spots.stream().filter(Spot::watchOnly).map(spot -> spot.relation().oid()).collect(toSet());
    reads
        .tables()
        .forEach((oid, use) -> {
          if (!covered.contains(oid)) {
            problems.add(
                use.reader()
                    .problem(
                        "This reads "
                            + use.what()
                            + ", which nothing watches, so documents would go stale. Add it to the index: \"watch: [{table: "
                            + use.what()
                            + ", join: {root_column: watched_column}}]\". If it joins another watched table instead, put it in that one's own \"watch\"."));
          }
        });
    return Lists.map(
        spots,
        spot -> new Source(spot.relation().table(), spot.staged(), watched(spot), spot.hops()));
  }

  private @Nullable List<String> watched(Spot spot) {
    Relation relation = spot.relation();
    boolean readsAreUnknown = spot.watchOnly() && !reads.tables().containsKey(relation.oid());
    if (readsAreUnknown || reads.readsWholeRow(relation)) {
      return null;
    }
    // A generated column has no value yet when some triggers fire, so its inputs stand in for it.
    Set<String> watched = new TreeSet<>();
    for (String name : Lists.concat(spot.used(), reads.columnsOf(relation))) {
      List<String> inputs = relation.find(name).map(Relation.Attribute::inputs).orElse(List.of());
      watched.addAll(inputs.isEmpty() ? List.of(name) : inputs);
    }
    return List.copyOf(watched);
  }
}
