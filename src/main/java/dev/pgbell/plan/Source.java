package dev.pgbell.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One way in which a table's changes reach documents. Each has its own trigger.
 *
 * @param staged the columns whose old and new values a reference carries
 * @param watched the columns whose change matters, or null for all of them
 * @param hops the way from this table up to the root; empty for the root itself
 */
public record Source(
    Table table, List<Column> staged, @Nullable List<String> watched, List<Hop> hops) {
  /**
   * A step from a child table to its parent. Descendants are found first, given {@code ancestors}.
   */
  public record Hop(Table child, Table parent, Join join, @Nullable Join ancestors) {}
}
