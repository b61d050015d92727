package dev.pgbell.plan;

import dev.pgbell.support.Lists;
import java.util.List;
import java.util.Set;

/**
 * A column whose values travel in references, as text.
 *
 * @param type what that text is cast back to: the widest type of its family, so that widening the
 *     column breaks nothing
 */
public record Column(String name, String type) {
  public static List<String> names(List<Column> columns) {
    return Lists.map(columns, Column::name);
  }

  /** Whether its text is the same under any session settings. */
  public boolean printsAlike() {
    return Set.of("bigint", "text", "uuid", "bpchar", "numeric", "boolean").contains(type);
  }
}
