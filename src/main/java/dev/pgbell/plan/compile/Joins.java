package dev.pgbell.plan.compile;

import static java.util.stream.Collectors.joining;

import dev.pgbell.config.Text;
import dev.pgbell.plan.Column;
import dev.pgbell.plan.Join;
import dev.pgbell.plan.ValueType;
import dev.pgbell.plan.catalog.Relation;
import dev.pgbell.support.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the join between two tables: the one that was written, or the only foreign key. */
final class Joins {
  private Joins() {}

  /**
   * @param taken a join that the other side of a link table already uses
   */
  static Join between(
      Relation parent, Relation child, Map<Text, Text> written, Text blame, @Nullable Join taken) {
    if (!written.isEmpty()) {
      return written(parent, child, written);
    }
    List<Join> candidates = new ArrayList<>(parent.joinsTo(child));
    candidates.addAll(Lists.map(child.joinsTo(parent), Join::reversed));
    if (taken != null) {
      candidates.remove(taken.reversed());
    }
    return only(candidates, parent, child, blame);
  }

  static Join written(Relation parent, Relation child, Map<Text, Text> pairs) {
    return new Join(
        Lists.map(pairs.keySet(), name -> keyColumn(parent, name)),
        Lists.map(pairs.values(), name -> keyColumn(child, name)));
  }

  /**
   * The step from a row to its parent in the same table, for a chain that starts with {@code
   * first}.
   */
  static Join ancestors(Relation parent, Relation child, Join first, Text blame) {
    if (parent.oid() == child.oid()) {
      if (!child.uniqueOn(first.child())) {
        throw blame.problem(
            "\"recursive\" climbs to ancestors, so its join must lead to one row: the parent's key goes on the right, as in {parent_id: id}.");
      }
      return first;
    }
    List<Join> steps =
        child.joinsTo(child).stream().filter(step -> step.child().equals(first.child())).toList();
    if (steps.size() != 1) {
      throw blame.problem(
          "\"recursive\" needs exactly one foreign key from "
              + child.table()
              + " to itself. Embed the table once, and put a recursive embed with its own \"join\" inside that.");
    }
    return steps.getFirst();
  }

  static Join only(List<Join> candidates, Relation parent, Relation child, Text blame) {
    if (candidates.isEmpty()) {
      throw blame.problem(
          "No foreign key joins "
              + parent.table()
              + " and "
              + child.table()
              + ". Add \"join: {parent_column: embedded_column}\", or name the link table with \"through\".");
    }
    if (candidates.size() > 1) {
      throw blame.problem(
          parent.table()
              + " and "
              + child.table()
              + " can be joined in "
              + candidates.size()
              + " ways. Choose one: "
              + candidates.stream().map(join -> "\"join: " + join + "\"").collect(joining(" or "))
              + ".");
    }
    return candidates.getFirst();
  }

  /** A column whose values references can carry. */
  static Column keyColumn(Relation relation, Text name) {
    Relation.Attribute attribute = relation.attribute(name);
    if (attribute.type().kind() == ValueType.Kind.ARRAY) {
      throw name.problem(
          "\""
              + name.value()
              + "\" is an array, and cannot be a key or part of a join. Use a column that holds one value.");
    }
    return attribute.column();
  }
}
