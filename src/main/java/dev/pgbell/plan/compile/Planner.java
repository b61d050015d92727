package dev.pgbell.plan.compile;

import dev.pgbell.config.IndexConfig;
import dev.pgbell.config.Problems;
import dev.pgbell.config.RowsConfig;
import dev.pgbell.config.Text;
import dev.pgbell.plan.Column;
import dev.pgbell.plan.Field;
import dev.pgbell.plan.IdFormat;
import dev.pgbell.plan.Plan;
import dev.pgbell.plan.Rows;
import dev.pgbell.plan.Source;
import dev.pgbell.plan.ValueType;
import dev.pgbell.plan.catalog.Catalog;
import dev.pgbell.plan.catalog.Reads;
import dev.pgbell.plan.catalog.Relation;
import dev.pgbell.plan.compile.Sources.Spot;
import dev.pgbell.plan.render.KeySql;
import dev.pgbell.plan.render.Layouts;
import dev.pgbell.plan.render.ReadSql;
import dev.pgbell.postgres.DatabaseException;
import dev.pgbell.postgres.Session;
import dev.pgbell.support.Lists;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the plan of one index, or says all that is wrong with its configuration. */
public final class Planner {
  private static final Set<String> RESERVED_FIELDS =
      Set.of(
          "_id",
          "_index",
          "_source",
          "_routing",
          "_version",
          "_seq_no",
          "_type",
          "_ignored",
          "_field_names",
          "_nested_path",
          "_doc_count",
          "_tier",
          "_feature");

  private final Session session;
  private final Catalog catalog;
  private final IndexConfig config;
  private final Text table;
  private final Reads reads;
  private final Problems problems = new Problems();

  private Planner(Session session, Catalog catalog, IndexConfig config) {
    this.session = session;
    this.catalog = catalog;
    this.config = config;
    this.table = config.rows().table();
    this.reads = new Reads(catalog);
  }

  /** Needs an open transaction, and changes nothing in it. */
  public static Plan plan(Session session, IndexConfig config) {
    return new Planner(session, new Catalog(session), config).compile();
  }

  private Plan compile() {
    Relation root = catalog.relation(table);
    List<Column> key = key(root);
    Column routing =
        Optional.ofNullable(config.routing())
            .flatMap(name -> problems.attempt(() -> routing(root, name)))
            .orElse(null);
    Sources sources = new Sources(reads);
    Spot spot =
        sources.root(root, routing == null ? key : Lists.concat(key, List.of(routing)), table);
    Scope scope = Scope.of(reads, root);
    Embeds embeds = new Embeds(catalog, sources, problems);
    Rows rows = embeds.rows(config.rows(), fields(root, key, scope), spot, scope);
    config.watches().forEach(watch -> embeds.watch(watch, spot));
    problems.check(() -> checkNames(rows));
    refuseUnsteady();
    refuseUnwatchable();
    problems.check(() -> checkPoll(root));
    Optional<IdFormat> idFormat = problems.attempt(() -> idFormat(key));
    List<Source> followed = sources.finish(problems);
    problems.throwIfAny();

    Plan plan =
        new Plan(
            config.name(),
            rows,
            key,
            idFormat.orElseThrow(),
            routing,
            valueOf(config.version()),
            valueOf(config.pipeline()),
            valueOf(config.indexedAt()),
            followed,
            reads.routines(),
            reads.anySnippet() ? catalog.searchPath() : List.of(),
            !reads.unsteady().isEmpty() || !reads.unwatchable().isEmpty(),
            config.plugins(),
            config.sink(),
            config.mappings(),
            config.settings());
    Layouts.problemsOf(plan).forEach(problem -> problems.add(table.problem(problem)));
    problems.check(() -> tryOut(plan));
    problems.throwIfAny();
    return plan;
  }

  private List<Column> key(Relation root) {
    if (!config.key().isEmpty()) {
      return config.key().stream().map(name -> Joins.keyColumn(root, name)).distinct().toList();
    }
    if (root.primaryKey().isEmpty()) {
      throw table.problem(
          root.table()
              + " has no primary key. Name the columns that identify a row: \"key: [id]\".");
    }
    return Lists.map(
        root.primaryKey(), name -> Joins.keyColumn(root, new Text(name, table.place())));
  }

  private IdFormat idFormat(List<Column> key) {
    return config.id() == null
        ? IdFormat.plain(key.size())
        : IdFormat.template(config.id(), Column.names(key));
  }

  private static Column routing(Relation root, Text routing) {
    if (!root.table().takesTriggers()) {
      throw routing.problem(
          root.table()
              + " has no trigger to tell a row's old routing value, so a document that moved would stay behind. Index a plain table instead, or remove \"routing\".");
    }
    return Joins.keyColumn(root, routing);
  }

  /** The chosen fields, then the row-version column, which may not have been added yet. */
  private List<Field> fields(Relation root, List<Column> key, Scope scope) {
    Text version = config.version();
    RowsConfig rows = config.rows();
    if (version == null) {
      return Fields.of(rows, scope, problems);
    }
    if (!root.table().takesTriggers() || !root.uniqueOn(key)) {
      throw version.problem(
          "\"version\" needs a table whose key is a primary key or has a unique index. Remove \"version\".");
    }
    if (root.find(version.value()).filter(attribute -> !attribute.rowVersion()).isPresent()) {
      throw version.problem(
          root.table()
              + " already has a column \""
              + version.value()
              + "\" that pgbell did not add, and may be the application's. Choose another name for \"version\".");
    }
    Map<Text, Text> listed = rows.columns() == null ? null : new LinkedHashMap<>(rows.columns());
    if (listed != null) {
      listed.values().removeIf(column -> column.value().equals(version.value()));
    }
    List<Field> chosen =
        Fields.of(
            new RowsConfig(table, listed, rows.exclude(), rows.fields(), null, List.of()),
            scope,
            problems);
    return Lists.concat(
        chosen,
        List.of(
            new Field(
                version.value(), version.value(), null, ValueType.of(ValueType.Kind.BIGINT))));
  }

  private void checkNames(Rows rows) {
    List<String> names =
        Lists.concat(
            Fields.names(rows.fields(), rows.embeds()),
            Stream.ofNullable(valueOf(config.indexedAt())).toList());
    Fields.checkNames(names, table);
    for (String name : names) {
      if (RESERVED_FIELDS.contains(name)) {
        throw Fields.misnamed(name, "has a name that Elasticsearch keeps for itself", table);
      }
    }
  }

  private void refuseUnsteady() {
    if (config.verifyEvery() == null) {
      reads
          .unsteady()
          .forEach(use ->
              problems.add(
                  use.reader()
                      .problem(
                          "This depends on "
                              + use.what()
                              + ", which changes with no write to notice, so documents would go stale. Index the plain value and compare when you search, or add \"verify: {every: 1h}\" to the index.")));
    }
  }

  private void refuseUnwatchable() {
    if (config.verifyEvery() == null && config.kafka() == null) {
      reads
          .unwatchable()
          .forEach(use ->
              problems.add(
                  use.reader()
                      .problem(
                          use.what()
                              + " is a foreign table or a materialised view, whose changes fire no trigger, so documents would go stale. Add \"poll\" with \"verify\", or \"kafka\", to the index.")));
    }
  }

  private void checkPoll(Relation root) {
    if (config.poll() == null) {
      return;
    }
    Text column = config.poll().column();
    if (!Set.of(ValueType.Kind.TIMESTAMP, ValueType.Kind.TIMESTAMPTZ)
        .contains(root.attribute(column).type().kind())) {
      throw column.problem(
          "The polled column must be a timestamp, and \""
              + column.value()
              + "\" is not. Name one that every write sets.");
    }
    if (config.verifyEvery() == null) {
      throw column.problem(
          "\"poll\" needs \"verify\", which finds deletes. Add \"verify: {every: 1h}\" to the index.");
    }
  }

  /** Has PostgreSQL parse every query, which finds keys and joins whose types do not compare. */
  private void tryOut(Plan plan) {
    KeySql keys = new KeySql(plan);
    try {
      session.peek(
          new ReadSql(plan.withoutVersionColumn()).plain("false AND " + keys.among(List.of())),
          row -> true);
      plan.sources()
          .forEach(
              source -> session.peek(keys.resolve(source, List.of()) + " LIMIT 0", row -> true));
    } catch (DatabaseException e) {
      throw Reads.refusal(table, e);
    }
  }

  private static @Nullable String valueOf(@Nullable Text text) {
    return text == null ? null : text.value();
  }
}
