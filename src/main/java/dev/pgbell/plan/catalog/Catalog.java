package dev.pgbell.plan.catalog;

import dev.pgbell.config.Text;
import dev.pgbell.plan.Column;
import dev.pgbell.plan.Table;
import dev.pgbell.plan.ValueType;
import dev.pgbell.plan.catalog.Relation.Attribute;
import dev.pgbell.plan.catalog.Relation.ForeignKey;
import dev.pgbell.postgres.DatabaseException;
import dev.pgbell.postgres.Session;
import dev.pgbell.postgres.Sql;
import dev.pgbell.support.Lists;
import dev.pgbell.support.Words;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Looks up tables and views, each once. */
public final class Catalog {
  /** The comment that marks a row-version column as ours. */
  public static final String VERSION_COMMENT = "Row version, kept by pgbell";

  /** A table and all that inherit from it, partitions included. Takes the table's oid. */
  static final String FAMILY =
      """
      WITH RECURSIVE family (oid) AS (
        SELECT ?::oid UNION SELECT inhrelid FROM pg_inherits JOIN family ON inhparent = family.oid)
      """;

  private final Session session;
  private final Types types;
  private final Map<Long, Relation> relations = new HashMap<>();

  public Catalog(Session session) {
    this.session = session;
    this.types = new Types(session);
  }

  /** The table or view that a user named, spelled as in SQL. */
  public Relation relation(Text name) {
    long oid;
    try {
      oid =
          session
              .peek(
                  "SELECT to_regclass(" + Sql.literal(name.value()) + ")::oid AS oid",
                  row -> row.number("oid"))
              .getFirst();
    } catch (DatabaseException e) {
      if (e.mayPass()) {
        throw e;
      }
      throw name.problem(
          "Cannot look up the table "
              + name.value()
              + ": "
              + e.reason()
              + ". Spell it as in SQL: '\"My Table\"' keeps its double quotes.");
    }
    if (oid == 0) {
      throw name.problem(
          "The table " + name.value() + " does not exist. " + suggestTable(name.value()));
    }
    return relation(oid, name);
  }

  /** Blames {@code reader} if the relation has no rows to index. */
  public Relation relation(long oid, Text reader) {
    return relations.computeIfAbsent(
        oid,
        missing -> {
          Table table = table(oid, reader);
          List<Map.Entry<Boolean, List<String>>> unique = uniqueKeys(oid);
          List<String> primary =
              unique.stream()
                  .filter(Map.Entry::getKey)
                  .map(Map.Entry::getValue)
                  .findFirst()
                  .orElse(List.of());
          return new Relation(
              oid,
              table,
              attributes(oid),
              primary,
              Lists.map(unique, Map.Entry::getValue),
              foreignKeys(oid));
        });
  }

  /** The tables that have a foreign key to this one. */
  public List<Long> referrers(Relation target) {
    return session.query(
        """
        SELECT DISTINCT root.oid, root.relname
        FROM pg_constraint JOIN pg_class root ON root.oid = coalesce(pg_partition_root(conrelid), conrelid)
        WHERE contype = 'f' AND confrelid = ?::oid ORDER BY root.relname
        """,
        row -> row.number("oid"),
        target.oid());
  }

  /** The shortest name that finds this table. */
  public String spelling(Relation relation) {
    return session.one(
        "SELECT ?::oid::regclass::text AS name", row -> row.text("name"), relation.oid());
  }

  public List<String> searchPath() {
    return session.one("SELECT current_schemas(false)::text[] AS path", row -> row.texts("path"));
  }

  /**
   * Whether rows of this table, or of each of its partitions, can be found by one of the columns.
   */
  public boolean hasIndexOn(Table table, List<Column> columns) {
    long oid = session.one("SELECT ?::regclass::oid AS oid", row -> row.number("oid"), table.sql());
    return session.ask(
        FAMILY
            + """
            SELECT NOT EXISTS (
              SELECT FROM family JOIN pg_class c USING (oid)
              WHERE c.relkind = 'r' AND NOT EXISTS (
                SELECT FROM pg_index JOIN pg_attribute ON attrelid = indrelid AND attnum = indkey[0]
                WHERE indrelid = c.oid AND indisvalid AND indpred IS NULL AND attname = ANY (?))) AS yes
            """,
        oid,
        Column.names(columns));
  }

  ValueType valueType(long oid, int modifier) {
    return types.of(oid, modifier).value();
  }

  Session session() {
    return session;
  }

  private String suggestTable(String wrong) {
    record Known(String spelling, String bareName) {}
    List<Known> known =
        session.query(
            """
            SELECT c.oid::regclass::text AS spelling, relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
            WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT relispartition
              AND nspname !~ '^pg_' AND nspname NOT IN ('information_schema', 'pgbell') ORDER BY 1
            """,
            row -> new Known(row.text("spelling"), row.text("relname")));
    return known.stream()
        .filter(table -> table.bareName().equalsIgnoreCase(wrong))
        .findFirst()
        .map(table ->
            "Did you mean "
                + (table.spelling().contains("\"")
                    ? "'" + table.spelling().replace("'", "''") + "', with both kinds of quotes?"
                    : table.spelling() + "?"))
        .orElseGet(() -> Words.suggest(wrong, Lists.map(known, Known::spelling)));
  }

  private Table table(long oid, Text reader) {
    return session.one(
        FAMILY
            + """
            SELECT nspname, relname, relkind,
                   EXISTS (SELECT FROM family JOIN pg_class USING (oid) WHERE relkind = 'f') AS foreign_part
            FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE c.oid = ?::oid
            """,
        row -> {
          String kind = row.flag("foreign_part") ? "f" : row.text("relkind");
          return new Table(
              row.text("nspname"),
              row.text("relname"),
              switch (kind) {
                case "r" -> Table.Kind.PLAIN;
                case "p" -> Table.Kind.PARTITIONED;
                case "v" -> Table.Kind.VIEW;
                case "m", "f" -> Table.Kind.UNWATCHABLE;
                default ->
                    throw reader.problem(
                        Table.spell(row.text("relname")) + " is not a table or a view. Name one.");
              });
        },
        oid,
        oid);
  }

  private List<Attribute> attributes(long oid) {
    // PostgreSQL 14 hangs a generated column's inputs on the column, later versions on its default.
    return session.query(
        """
        SELECT attname, atttypid, atttypmod, attgenerated = 'v' AS is_virtual, col_description(attrelid, attnum) = ? AS row_version,
               CASE WHEN attgenerated <> '' THEN ARRAY(
                 SELECT input.attname::text FROM pg_depend
                 JOIN pg_attribute input ON input.attrelid = refobjid AND input.attnum = refobjsubid
                 WHERE refobjid = a.attrelid AND refobjsubid <> a.attnum
                   AND (classid, objid, objsubid) IN (('pg_class'::regclass, a.attrelid, a.attnum),
                                                      ('pg_attrdef'::regclass, d.oid, 0))) END AS inputs
        FROM pg_attribute a LEFT JOIN pg_attrdef d ON adrelid = attrelid AND adnum = attnum
        WHERE attrelid = ?::oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum
        """,
        row -> {
          Types.Resolved type = types.of(row.number("atttypid"), row.integer("atttypmod"));
          return new Attribute(
              new Column(row.text("attname"), type.widest()),
              type.value(),
              row.texts("inputs"),
              row.flag("is_virtual"),
              row.flag("row_version"));
        },
        VERSION_COMMENT,
        oid);
  }

  /** Each with whether it is the primary key. */
  private List<Map.Entry<Boolean, List<String>>> uniqueKeys(long oid) {
    return session.query(
        "SELECT indisprimary, "
            + names("indrelid", "(indkey::int2[])[0:indnkeyatts - 1]")
            + " AS columns FROM pg_index"
            + " WHERE indrelid = ?::oid AND indisunique AND indisvalid AND indpred IS NULL AND indexprs IS NULL",
        row -> Map.entry(row.flag("indisprimary"), row.texts("columns")),
        oid);
  }

  private List<ForeignKey> foreignKeys(long oid) {
    return session.query(
        FAMILY
            + "SELECT DISTINCT confrelid, "
            + names("conrelid", "conkey")
            + " AS columns, "
            + names("confrelid", "confkey")
            + " AS target_columns\n"
            + """
            FROM pg_constraint k JOIN family ON conrelid = family.oid
            WHERE contype = 'f'
              AND NOT EXISTS (SELECT FROM pg_constraint whole WHERE whole.oid = k.conparentid AND whole.confrelid <> k.confrelid)
              AND NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = conrelid AND attnum = ANY (conkey) AND attrelid <> ?::oid AND attinhcount = 0)
            ORDER BY 2\
            """,
        row ->
            new ForeignKey(
                row.texts("columns"), row.number("confrelid"), row.texts("target_columns")),
        oid,
        oid);
  }

  /** SQL for the names of a relation's columns, given an array of their numbers. */
  private static String names(String relation, String numbers) {
    return "ARRAY(SELECT attname::text FROM unnest("
        + numbers
        + ") WITH ORDINALITY n (number, place)"
        + " JOIN pg_attribute ON attrelid = "
        + relation
        + " AND attnum = number ORDER BY place)";
  }
}
