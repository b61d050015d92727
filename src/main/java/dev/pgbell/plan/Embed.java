package dev.pgbell.plan;

import dev.pgbell.support.Lists;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows of another table inside a document.
 *
 * @param rows has exactly one field where the shape is a value or an aggregate
 * @param join from the parent, or from the link table where there is one
 * @param ancestors from a row to its parent in the same table, followed to the top
 * @param many whether the result is an array
 * @param order SQL to sort by
 * @param orderIsTotal whether {@code order} leaves no ties
 */
public record Embed(
    String name,
    Rows rows,
    Join join,
    @Nullable Link link,
    @Nullable Join ancestors,
    @Nullable String when,
    Shape shape,
    boolean many,
    List<String> order,
    boolean orderIsTotal,
    @Nullable Integer limit) {

  /** What the embedded rows become. */
  public enum Shape {
    OBJECT,
    NESTED,
    FLATTENED,
    VALUE,
    AGGREGATE
  }

  /** A link table, its join from the parent, and the fields that it adds to each object. */
  public record Link(Table table, Join join, List<Field> fields) {
    /** Its own name, unless the table that it leads to has that name too. */
    public String alias(Table target) {
      return table.name().equals(target.name()) ? "pgbell_link" : table.name();
    }
  }

  /** The fields of one embedded object, apart from its own embeds. */
  public List<Field> fields() {
    return link == null ? rows.fields() : Lists.concat(rows.fields(), link.fields());
  }
}
