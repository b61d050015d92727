package dev.pgbell.plan;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;

/** Columns of a parent row, and the columns of a child row that equal them, pair by pair. */
public record Join(List<Column> parent, List<Column> child) {
  public Join reversed() {
    return new Join(child, parent);
  }

  /** Whether the child's values alone give these columns of the parent, with no need to read it. */
  public boolean gives(List<Column> parentColumns) {
    return parent.containsAll(parentColumns);
  }

  /** As it is written in the file. */
  @Override
  public String toString() {
    return IntStream.range(0, parent.size())
        .mapToObj(i -> parent.get(i).name() + ": " + child.get(i).name())
        .collect(joining(", ", "{", "}"));
  }
}
