package dev.pgbell.sink.table;

import dev.pgbell.postgres.Session;
import dev.pgbell.postgres.Sql;
import dev.pgbell.spi.Inventory;
import dev.pgbell.spi.SinkException;
import dev.pgbell.support.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables of one index's generations, and the view that readers know by the plain name. */
record Relations(Session session, String schema, String name, String index, String owner) {
  private static final Pattern NUMBER = Pattern.compile("_(0\\d{5})");

  /**
   * @param reads the relation that a view selects from
   */
  private record Relation(
      String name, String identity, boolean ours, boolean isPgbellView, @Nullable String reads) {}

  static String tableName(String name, int number) {
    return String.format(Locale.ROOT, "%s_%06d", name, number);
  }

  String table(int number) {
    return Sql.qualified(schema, tableName(name, number));
  }

  Inventory inventory() {
    Map<Integer, String> owned = new HashMap<>();
    int highest = 0;
    for (Relation relation : relations("starts_with(relname, ?)", name + "_0")) {
      Matcher suffix = NUMBER.matcher(relation.name().substring(name.length()));
      if (suffix.matches()) {
        int number = Integer.parseInt(suffix.group(1));
        highest = Math.max(highest, number);
        if (relation.ours()) {
          owned.put(number, relation.identity());
        }
      }
    }
    Relation view = find(name).orElse(null);
    Set<Integer> serving =
        owned.keySet().stream()
            .filter(number ->
                view != null && view.ours() && tableName(name, number).equals(view.reads()))
            .collect(Collectors.toSet());
    String stranger =
        view == null || view.ours()
            ? null
            : schema
                + "."
                + name
                + (view.reads() == null ? "" : ", a view of " + schema + "." + view.reads());
    return new Inventory(owned, serving, highest, stranger);
  }

  /** The identity of a generation, which must be there and be ours. */
  String require(int number) {
    return identity(number)
        .orElseThrow(() ->
            new SinkException(
                SinkException.Kind.UNAVAILABLE,
                "The table "
                    + table(number)
                    + " does not exist. A running gateway replaces what is lost.",
                null));
  }

  String create(int number, Columns columns) {
    if (identity(number).isEmpty()) {
      session.execute(
          """
          CREATE TABLE %1$s (
            _id text COLLATE "C" PRIMARY KEY, _version bigint NOT NULL, _deleted_at timestamptz%2$s);
          CREATE INDEX ON %1$s (_deleted_at) WHERE _deleted_at IS NOT NULL;
          COMMENT ON TABLE %1$s IS %3$s\
          """
              .formatted(table(number), columns.declarations(), Sql.literal(mark())));
    }
    return require(number);
  }

  /** Builds the indexes that were asked for, which is quicker after the load than during it. */
  void finish(int number, Columns columns) {
    String identity = require(number);
    session.allowSlowStatements();
    waitForLocks(session);
    for (int i = 0; i < columns.indexes().size(); i++) {
      // Numbered by the table's id, since its name may leave no room for a suffix.
      String indexName = "pgbell_" + identity + "_" + i;
      if (find(indexName).isEmpty()) {
        session.execute(
            "CREATE INDEX %s ON %s (%s)"
                .formatted(
                    Sql.identifier(indexName),
                    table(number),
                    String.join(", ", Lists.map(columns.indexes().get(i), Sql::identifier))));
      }
    }
    session.execute("ANALYZE " + table(number));
  }

  /** Keeps the view's grants, and what depends on it unless a column goes or changes its type. */
  void serve(int number) {
    require(number);
    if (find(name).filter(holder -> !holder.isPgbellView()).isPresent()) {
      throw refused(
          view()
              + " exists, and pgbell replaces only its own views. Rename it, or name another table under \"sink\".");
    }
    List<String> before = columnsOf(view());
    List<String> now = columnsOf(table(number));
    List<String> grants = List.of();
    if (now.containsAll(before)) {
      now = Stream.concat(before.stream(), now.stream()).distinct().toList();
    } else {
      grants = grants();
      session.execute("DROP VIEW " + view());
    }
    session.execute(
        "CREATE OR REPLACE VIEW %1$s AS SELECT %2$s FROM %3$s WHERE _deleted_at IS NULL; COMMENT ON VIEW %1$s IS %4$s"
            .formatted(view(), String.join(", ", now), table(number), Sql.literal(mark())));
    grants.forEach(session::execute);
  }

  void drop(int number) {
    if (identity(number).isPresent()) {
      if (inventory().serving().contains(number)) {
        session.execute("DROP VIEW " + view());
      }
      waitForLocks(session);
      session.execute("DROP TABLE " + table(number));
    }
  }

  void transfer(int number, String newOwner) {
    Inventory ours = inventory();
    String newMark = Sql.literal(new Relations(session, schema, name, index, newOwner).mark());
    waitForLocks(session);
    if (ours.serving().contains(number)) {
      session.execute("COMMENT ON VIEW " + view() + " IS " + newMark);
    }
    if (ours.owned().containsKey(number)) {
      session.execute("COMMENT ON TABLE " + table(number) + " IS " + newMark);
    }
  }

  /** A claim is a comment on the table's first column. Returns false if the table is not ours. */
  boolean setClaimed(int number, boolean claimed) {
    boolean ours = find(tableName(name, number)).filter(Relation::ours).isPresent();
    if (ours) {
      waitForLocks(session);
      session.execute(
          "COMMENT ON COLUMN " + table(number) + "._id IS " + (claimed ? "'claimed'" : "NULL"));
    }
    return ours;
  }

  boolean isClaimed(int number) {
    return session.ask(
        "SELECT col_description(to_regclass(?), 1) = 'claimed' AS yes", table(number));
  }

  /**
   * For locks that only another batch or a vacuum holds. A vacuum yields only to one that waits.
   */
  static void waitForLocks(Session session) {
    session.execute("SET LOCAL lock_timeout = '20s'");
  }

  private String view() {
    return Sql.qualified(schema, name);
  }

  private String mark() {
    return "Kept by pgbell: " + index + " of " + owner;
  }

  private Optional<String> identity(int number) {
    Optional<Relation> table = find(tableName(name, number));
    if (table.isPresent() && !table.get().ours()) {
      throw refused(
          table(number)
              + " was not made for this index and database, so pgbell leaves it alone. Name another table under \"sink\".");
    }
    return table.map(Relation::identity);
  }

  /** Each as a select item that spells its type, so that equal ones can replace each other. */
  private List<String> columnsOf(String relation) {
    return session.query(
        """
        SELECT format('%I::%s', attname, format_type(atttypid, atttypmod)) AS item FROM pg_attribute
        WHERE attrelid = to_regclass(?) AND attnum > 0 AND NOT attisdropped
          AND attname NOT IN ('_version', '_deleted_at')
        ORDER BY attnum
        """,
        row -> row.text("item"), relation);
  }

  private List<String> grants() {
    return session.query(
        """
        SELECT format('GRANT %s ON %s TO %s%s', privilege_type, oid::regclass,
          CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END,
          CASE WHEN is_grantable THEN ' WITH GRANT OPTION' END) AS statement
        FROM pg_class, aclexplode(relacl) WHERE oid = to_regclass(?)
        """,
        row -> row.text("statement"), view());
  }

  private Optional<Relation> find(String relation) {
    return relations("relname = ?::name", relation).stream().findFirst();
  }

  private List<Relation> relations(String condition, String value) {
    return session.query(
        """
        SELECT relname, class.oid, description = ? AS ours,
          relkind = 'v' AND description LIKE 'Kept by pgbell: %' AS is_pgbell_view,
          (SELECT min(source.relname::text) FROM pg_rewrite rule
             JOIN pg_depend ON classid = 'pg_rewrite'::regclass AND objid = rule.oid
               AND refclassid = 'pg_class'::regclass
             JOIN pg_class source ON source.oid = refobjid AND source.oid <> class.oid
           WHERE relkind = 'r' AND ev_class = class.oid) AS reads
        FROM pg_class class LEFT JOIN pg_description
          ON objoid = class.oid AND classoid = 'pg_class'::regclass AND objsubid = 0
        WHERE relnamespace = to_regnamespace(?) AND
        """
            + condition,
        row ->
            new Relation(
                row.text("relname"),
                row.text("oid"),
                row.flag("ours"),
                row.flag("is_pgbell_view"),
                row.textOrNull("reads")),
        mark(),
        Sql.identifier(schema),
        value);
  }

  private static SinkException refused(String message) {
    return new SinkException(SinkException.Kind.REFUSED, message, null);
  }
}
