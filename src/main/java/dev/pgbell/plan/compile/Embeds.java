package dev.pgbell.plan.compile;

import dev.pgbell.config.EmbedConfig;
import dev.pgbell.config.Problems;
import dev.pgbell.config.RowsConfig;
import dev.pgbell.config.Text;
import dev.pgbell.plan.Embed;
import dev.pgbell.plan.Embed.Link;
import dev.pgbell.plan.Embed.Shape;
import dev.pgbell.plan.Field;
import dev.pgbell.plan.Join;
import dev.pgbell.plan.Rows;
import dev.pgbell.plan.ValueType.Kind;
import dev.pgbell.plan.catalog.Catalog;
import dev.pgbell.plan.catalog.Relation;
import dev.pgbell.plan.compile.Sources.Spot;
import dev.pgbell.postgres.Sql;
import dev.pgbell.support.Lists;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Compiles embeds and watches, to any depth. */
final class Embeds {
  /**
   * An aggregate of any other type may depend on its rows' order, as string_agg and a float sum do.
   */
  private static final Set<Kind> EXACT =
      Set.of(
          Kind.BOOLEAN,
          Kind.SMALLINT,
          Kind.INTEGER,
          Kind.BIGINT,
          Kind.DATE,
          Kind.TIMESTAMP,
          Kind.TIMESTAMPTZ);

  private final Catalog catalog;
  private final Sources sources;
  private final Problems problems;

  /** How an embed's table is reached. {@code linkSpot} is there exactly when {@code link} is. */
  private record Way(
      Spot spot,
      Join join,
      @Nullable Join ancestors,
      @Nullable Link link,
      @Nullable Spot linkSpot) {
    boolean leadsToMany() {
      return ancestors != null
          || !spot.relation().uniqueOn(join.child())
          || (linkSpot != null && !linkSpot.relation().uniqueOn(linkSpot.staged()));
    }
  }

  Embeds(Catalog catalog, Sources sources, Problems problems) {
    this.catalog = catalog;
    this.sources = sources;
    this.problems = problems;
  }

  Rows rows(RowsConfig config, List<Field> fields, Spot spot, Scope scope) {
    spot.useFields(fields);
    problems.check(() -> scope.condition(config.where()));
    List<Embed> embeds = new ArrayList<>();
    config.embeds().forEach(embed -> problems.check(() -> embeds.add(embed(embed, spot, scope))));
    return new Rows(
        spot.relation().table(),
        fields,
        config.where() == null ? null : config.where().value(),
        embeds);
  }

  void watch(EmbedConfig config, Spot parent) {
    problems.check(() -> {
      Spot spot = way(config, parent, true).spot();
      config.rows().embeds().forEach(below -> watch(below, spot));
    });
  }

  private Embed embed(EmbedConfig config, Spot parent, Scope outer) {
    Way way = way(config, parent, false);
    Relation relation = way.spot().relation();
    Scope scope =
        way.link() == null || way.linkSpot() == null
            ? outer.with(relation, null, "")
            : outer.with(relation, way.linkSpot().relation(), way.link().alias(relation.table()));
    Shape shape = shape(config);
    List<Field> fields =
        config.value() != null
            ? List.of(relation.attribute(config.value()).as(config.name().value()))
            : config.aggregate() != null
                ? List.of(
                    new Field(
                        config.name().value(),
                        null,
                        config.aggregate().value(),
                        scope.aggregate(config.aggregate())))
                : Fields.of(config.rows(), scope, problems);
    if (shape == Shape.FLATTENED && way.leadsToMany() && !Objects.equals(config.limit(), 1)) {
      throw config
          .name()
          .problem(
              "\"flatten\" needs one row, and this join can give several. Join on a unique key, or add \"order_by\" and \"limit: 1\".");
    }
    boolean many = way.leadsToMany() && shape != Shape.FLATTENED && shape != Shape.AGGREGATE;
    boolean sorted =
        way.leadsToMany()
            && way.ancestors() == null
            && (shape != Shape.AGGREGATE
                || config.limit() != null
                || !config.orderBy().isEmpty()
                || !EXACT.contains(fields.getFirst().type().kind()));
    boolean keyed =
        !relation.primaryKey().isEmpty()
            && (way.linkSpot() == null || !way.linkSpot().relation().primaryKey().isEmpty());
    Embed embed =
        new Embed(
            config.name().value(),
            rows(config.rows(), fields, way.spot(), scope),
            way.join(),
            way.link(),
            way.ancestors(),
            outer.condition(config.when()),
            shape,
            many,
            sorted ? order(config, way, scope) : List.of(),
            !sorted || keyed,
            config.limit());
    Fields.checkNames(Fields.names(embed.fields(), embed.rows().embeds()), config.name());
    return embed;
  }

  private static Shape shape(EmbedConfig config) {
    if (config.flatten() && config.nested()) {
      throw config.name().problem("\"flatten\" leaves no object for \"nested\" to map. Keep one.");
    }
    boolean single = config.value() != null || config.aggregate() != null;
    if (single && config.through() != null && !config.through().columns().isEmpty()) {
      throw config
          .name()
          .problem(
              "The link's \"columns\" go into objects, and this embed gives none. Remove them, or use \"columns\" here too.");
    }
    return config.value() != null
        ? Shape.VALUE
        : config.aggregate() != null
            ? Shape.AGGREGATE
            : config.flatten() ? Shape.FLATTENED : config.nested() ? Shape.NESTED : Shape.OBJECT;
  }

  private Way way(EmbedConfig config, Spot parent, boolean watchOnly) {
    Text table = config.rows().table();
    Relation relation = catalog.relation(table);
    EmbedConfig.Through through = config.through();
    if (config.recursive()) {
      if (through != null || !config.orderBy().isEmpty()) {
        throw table.problem(
            "\"recursive\" gives ancestors with the root first, and goes with neither \"through\" nor \"order_by\". Remove one.");
      }
      Join first =
          config.join().isEmpty()
              ? Joins.only(parent.relation().joinsTo(relation), parent.relation(), relation, table)
              : Joins.written(parent.relation(), relation, config.join());
      Join ancestors = Joins.ancestors(parent.relation(), relation, first, table);
      return new Way(
          sources.below(parent, relation, first, ancestors, watchOnly, table),
          first,
          ancestors,
          null,
          null);
    }
    if (through == null) {
      Join join = Joins.between(parent.relation(), relation, config.join(), table, null);
      return new Way(
          sources.below(parent, relation, join, null, watchOnly, table), join, null, null, null);
    }
    Relation link = catalog.relation(through.table());
    Join written = config.join().isEmpty() ? null : Joins.written(link, relation, config.join());
    Join toLink = Joins.between(parent.relation(), link, through.join(), through.table(), written);
    Join join = Joins.between(link, relation, config.join(), table, toLink);
    Spot linkSpot = sources.below(parent, link, toLink, null, watchOnly, through.table());
    List<Field> linkFields = Fields.listed(through.columns(), link, problems);
    linkSpot.useFields(linkFields);
    return new Way(
        sources.below(linkSpot, relation, join, null, watchOnly, table),
        join,
        null,
        new Link(link.table(), toLink, linkFields),
        linkSpot);
  }

  /** What was asked for, then the primary keys, so that equal rows always give an equal array. */
  private static List<String> order(EmbedConfig config, Way way, Scope scope) {
    Spot spot = way.spot();
    String alias = spot.relation().table().name();
    Set<String> order = new LinkedHashSet<>();
    for (Text term : config.orderBy()) {
      order.add(
          spot.relation().find(term.value()).isPresent()
              ? sortBy(term.value(), spot, alias)
              : scope.ordering(term));
    }
    spot.relation().primaryKey().forEach(column -> order.add(sortBy(column, spot, alias)));
    if (way.link() != null
        && way.linkSpot() != null
        && !way.linkSpot()
            .relation()
            .uniqueOn(Lists.concat(way.linkSpot().staged(), way.join().parent()))) {
      for (String column : way.linkSpot().relation().primaryKey()) {
        order.add(sortBy(column, way.linkSpot(), way.link().alias(spot.relation().table())));
      }
    }
    return List.copyOf(order);
  }

  private static String sortBy(String column, Spot spot, String alias) {
    spot.used().add(column);
    return Sql.qualified(alias, column);
  }
}
