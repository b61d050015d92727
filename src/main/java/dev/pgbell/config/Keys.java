package dev.pgbell.config;

import static dev.pgbell.config.Form.ANY_MAP;
import static dev.pgbell.config.Form.COUNT;
import static dev.pgbell.config.Form.DURATION;
import static dev.pgbell.config.Form.FLAG;
import static dev.pgbell.config.Form.TEXT;
import static dev.pgbell.config.Form.TEXT_OR_BLANK;
import static dev.pgbell.config.Form.section;

import dev.pgbell.support.Lists;
import java.util.List;

/**
 * The keys of each section. The reader accepts these alone, and editors are told of the same ones.
 */
@SuppressWarnings("ImmutableEnumChecker") // The lists cannot be changed.
enum Keys {
  FILE(
      required("postgres", section("postgres"), "The database to read."),
      key(
          "elasticsearch",
          section("elasticsearch"),
          "The Elasticsearch or OpenSearch cluster to fill. Needed unless every index has a sink."),
      key(
          "http",
          TEXT_OR_BLANK.or(section("http")),
          "Where to serve the status page, health and metrics, such as 127.0.0.1:8479."),
      required(
          "indexes",
          section("index").byName(),
          "Each index, under the alias that applications search."),
      key(
          "plugins",
          ANY_MAP.byName(),
          "Each plugin's settings, with its jar and the plugin to use. They are never stored."),
      key(
          "databases",
          section("postgres").byName(),
          "Other databases, for a sink that is a table.")),
  POSTGRES(
      login(),
      required(
          "url",
          TEXT_OR_BLANK,
          "postgres://user:password@host:5432/database, or a JDBC URL. If empty, DATABASE_URL or the PG* variables.")),
  ELASTICSEARCH(
      login(),
      required("url", TEXT.orList(), "One node, or a list."),
      key("api_key", TEXT_OR_BLANK, "An encoded API key, in place of a user and a password."),
      key("api_key_file", TEXT, "A file that holds the API key."),
      key("ca_file", TEXT, "Certificates to trust, in PEM."),
      key("aws", section("aws"), "Signs requests for Amazon OpenSearch Service."),
      key(
          "prefix",
          TEXT_OR_BLANK,
          "Goes before every index name, for environments that share a cluster.")),
  AWS(required("region", TEXT, "Such as eu-west-1."), key("service", TEXT, "By default es.")),
  HTTP(
      required("address", TEXT_OR_BLANK, "A host and a port, such as 0.0.0.0:8479."),
      key("max_lag", DURATION, "/health fails while an index is further behind. By default 1m.")),
  INDEX(
      rows(),
      key("key", TEXT.orList(), "The columns that identify a row. By default the primary key."),
      key(
          "version",
          TEXT,
          "The name of a row-version column for migrate to add. Only for documents made from one table."),
      key("watch", section("watch").orList(), "The tables that SQL or a view reads."),
      key("id", TEXT, "A template for _id, such as \"order-{shop}-{number}\"."),
      key("routing", TEXT, "The column that picks a document's shard."),
      key("pipeline", TEXT, "An ingest pipeline that each document passes through."),
      key("indexed_at", TEXT, "The name of a field that holds when the document was written."),
      key(
          "verify",
          section("verify"),
          "Compares the index with the database on a schedule, and repairs it."),
      key(
          "poll",
          section("poll"),
          "Follows a source that cannot have triggers, by a timestamp. Needs verify."),
      key("kafka", section("kafka"), "A topic whose messages name rows to index again."),
      key(
          "plugins",
          TEXT.or(ANY_MAP.byName()).orList(),
          "Transforms to apply in order, each as a name or as name: {option: value}."),
      key(
          "sink",
          TEXT.or(section("sink")),
          "A table to keep instead of a search index, or a sink that the application gives."),
      key("mappings", ANY_MAP, "A field named under properties replaces its inferred mapping."),
      key("settings", ANY_MAP, "Index settings, such as number_of_shards.")),
  EMBED(
      Lists.concat(rows(), path()),
      key("when", TEXT, "A condition on the parent row."),
      key("value", TEXT, "One column, instead of an object."),
      key("aggregate", TEXT, "One SQL aggregate over the rows, such as avg(stars)."),
      key("flatten", FLAG, "Lifts the object's fields into its parent."),
      key("order_by", TEXT.orList(), "Columns or SQL to sort by. By default the primary key."),
      key("limit", COUNT, "Keeps the first N rows."),
      key("nested", FLAG, "Maps the objects as nested.")),
  WATCH(
      path(),
      table(),
      key("watch", section("watch").orList(), "The tables beyond this one."),
      key("embed", section("watch").byName(), "The same, by name.")),
  THROUGH(
      table(),
      key("join", TEXT.byName(), "{parent_column: link_column}"),
      key("columns", columns(), "Columns of the link, to add to each object.")),
  POLL(
      required("column", TEXT, "A timestamp that every write sets."),
      required("every", DURATION, "The time between polls."),
      key(
          "overlap",
          DURATION,
          "The longest that a transaction takes to commit after it sets the column. By default 1m.")),
  KAFKA(
      required("brokers", TEXT.orList(), "Each as host:port."),
      required("topic", TEXT.orList(), "One, or a list."),
      key("group", TEXT, "The consumer group. By default one of this index's own."),
      key(
          "properties",
          TEXT_OR_BLANK.byName(),
          "Settings of the Java consumer, such as its credentials."),
      key("properties_file", TEXT, "A file that holds such settings.")),
  SINK(
      required("table", TEXT, "The table to keep, spelled as in SQL."),
      key("database", TEXT, "A name under databases. By default the one that is read."),
      key(
          "columns",
          TEXT.byName(),
          "The types of fields that transforms add, or that are to have another."),
      key("indexes", TEXT.orList().orList(), "The columns of each B-tree index.")),
  FIELD(required("sql", TEXT, "An expression, which calls the row by its table's name.")),
  VERIFY(required("every", DURATION, "Such as 24h."));

  record Key(String name, Form form, String description, boolean required) {}

  final List<Key> keys;

  Keys(Key... keys) {
    this(List.of(), keys);
  }

  Keys(List<Key> shared, Key... own) {
    this.keys = Lists.concat(shared, List.of(own));
  }

  /** Reads the value as this section. */
  Section in(Value value) {
    return value.section(keys.stream().map(Key::name).toArray(String[]::new));
  }

  private static List<Key> login() {
    return List.of(
        key("user", TEXT_OR_BLANK, "Replaces the one in the URL."),
        key("user_file", TEXT, "A file that holds the user."),
        key("password", TEXT_OR_BLANK, "Replaces the one in the URL."),
        key("password_file", TEXT, "A file that holds the password."));
  }

  private static List<Key> rows() {
    return List.of(
        table(),
        key(
            "columns",
            columns(),
            "The columns to take. {new_name: column} renames one. By default all."),
        key("exclude", TEXT.orList(), "Columns to leave out."),
        key("fields", section("field").byName(), "Computed fields, by name."),
        key("where", TEXT, "A condition on the rows, in SQL."),
        key("embed", section("embed").byName(), "Rows of other tables, by field name."));
  }

  private static List<Key> path() {
    return List.of(
        key(
            "join",
            TEXT.byName(),
            "{parent_column: column}. Needed unless exactly one foreign key joins the tables."),
        key("through", TEXT.or(section("through")), "A link table."),
        key("recursive", FLAG, "Follows the table's foreign key to itself, to the top."));
  }

  private static Key table() {
    return required("table", TEXT, "A table or view, spelled as in SQL.");
  }

  private static Form columns() {
    return TEXT.or(TEXT.byName()).orList();
  }

  private static Key key(String name, Form form, String description) {
    return new Key(name, form, description, false);
  }

  private static Key required(String name, Form form, String description) {
    return new Key(name, form, description, true);
  }
}
