package dev.pgbell.plan.catalog;

import dev.pgbell.config.Text;
import dev.pgbell.plan.Column;
import dev.pgbell.plan.Field;
import dev.pgbell.plan.Join;
import dev.pgbell.plan.Table;
import dev.pgbell.plan.ValueType;
import dev.pgbell.support.Lists;
import dev.pgbell.support.Words;
import java.util.List;
import java.util.Optional;

/**
 * A table or view as it is now.
 *
 * @param uniqueKeys the columns of each unique index that covers every row
 * @param foreignKeys those declared on the table or on any of its partitions
 */
public record Relation(
    long oid,
    Table table,
    List<Attribute> attributes,
    List<String> primaryKey,
    List<List<String>> uniqueKeys,
    List<ForeignKey> foreignKeys) {

  /**
   * A column.
   *
   * @param inputs the columns that it is generated from
   * @param virtual whether it is generated only when it is read
   * @param rowVersion whether pgbell added it
   */
  public record Attribute(
      Column column, ValueType type, List<String> inputs, boolean virtual, boolean rowVersion) {
    public String name() {
      return column.name();
    }

    public Field as(String fieldName) {
      return new Field(fieldName, name(), null, type);
    }
  }

  /** Columns of this table that point at columns of another. */
  public record ForeignKey(List<String> columns, long target, List<String> targetColumns) {}

  public Optional<Attribute> find(String name) {
    return attributes.stream().filter(attribute -> attribute.name().equals(name)).findFirst();
  }

  public Attribute attribute(Text name) {
    return find(name.value())
        .orElseThrow(() ->
            name.problem(
                table
                    + " has no column \""
                    + name.value()
                    + "\". "
                    + Words.suggest(name.value(), Lists.map(attributes, Attribute::name))));
  }

  public List<Column> columns(List<String> names) {
    return Lists.map(names, name -> find(name).orElseThrow().column());
  }

  /** Whether at most one row has any given values in these columns. */
  public boolean uniqueOn(List<Column> columns) {
    return uniqueKeys.stream().anyMatch(Column.names(columns)::containsAll);
  }

  /** The joins, with this table as the parent, that its foreign keys to {@code target} give. */
  public List<Join> joinsTo(Relation target) {
    return foreignKeys.stream()
        .filter(key -> key.target() == target.oid)
        .map(key -> new Join(columns(key.columns()), target.columns(key.targetColumns())))
        .toList();
  }

  public boolean isView() {
    return table.kind() == Table.Kind.VIEW;
  }
}
