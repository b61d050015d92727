package dev.pgbell.plan.catalog;

import dev.pgbell.plan.ValueType;
import dev.pgbell.plan.ValueType.Kind;
import dev.pgbell.postgres.Row;
import dev.pgbell.postgres.Session;
import dev.pgbell.postgres.Sql;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Sorts PostgreSQL's types into the kinds that documents tell apart. */
final class Types {
  private static final Map<String, Kind> BUILT_IN =
      Map.ofEntries(
          Map.entry("bool", Kind.BOOLEAN),
          Map.entry("int2", Kind.SMALLINT),
          Map.entry("int4", Kind.INTEGER),
          Map.entry("int8", Kind.BIGINT),
          Map.entry("float4", Kind.REAL),
          Map.entry("float8", Kind.DOUBLE),
          Map.entry("numeric", Kind.DOUBLE),
          Map.entry("text", Kind.TEXT),
          Map.entry("varchar", Kind.TEXT),
          Map.entry("bpchar", Kind.PADDED_TEXT),
          Map.entry("date", Kind.DATE),
          Map.entry("timestamp", Kind.TIMESTAMP),
          Map.entry("timestamptz", Kind.TIMESTAMPTZ),
          Map.entry("json", Kind.JSON),
          Map.entry("jsonb", Kind.JSON),
          Map.entry("inet", Kind.INET),
          Map.entry("cidr", Kind.CIDR),
          Map.entry("point", Kind.POINT),
          Map.entry("bytea", Kind.BYTEA),
          Map.entry("tsvector", Kind.TSVECTOR));

  private static final Set<Kind> RANGE_ELEMENTS =
      Set.of(
          Kind.SMALLINT,
          Kind.INTEGER,
          Kind.BIGINT,
          Kind.REAL,
          Kind.DOUBLE,
          Kind.DATE,
          Kind.TIMESTAMP,
          Kind.TIMESTAMPTZ);

  /** A type's place in documents, and the widest type of its family as SQL. */
  record Resolved(ValueType value, String widest) {}

  private record Use(long oid, int modifier) {}

  private final Session session;
  private final Map<Use, Resolved> known = new HashMap<>();

  Types(Session session) {
    this.session = session;
  }

  Resolved of(long oid, int modifier) {
    Use use = new Use(oid, modifier);
    Resolved resolved = known.get(use);
    if (resolved == null) {
      resolved =
          session.one(
              """
              SELECT typname, nspname, typtype, typbasetype, typtypmod, format_type(t.oid, -1) AS plain,
                     format_type(t.oid, ?) AS declared,
                     coalesce((SELECT rngsubtype FROM pg_range WHERE rngtypid = t.oid),
                              (SELECT rngtypid FROM pg_range WHERE rngmultitypid = t.oid),
                              (SELECT oid FROM pg_type WHERE oid = t.typelem AND typarray = t.oid)) AS element
              FROM pg_type t JOIN pg_namespace n ON n.oid = typnamespace WHERE t.oid = ?::oid
              """,
              row -> resolve(row, modifier),
              modifier,
              oid);
      known.put(use, resolved);
    }
    return resolved;
  }

  private Resolved resolve(Row type, int modifier) throws SQLException {
    if (type.text("typtype").equals("d")) {
      return of(type.number("typbasetype"), type.integer("typtypmod"));
    }
    boolean builtIn = type.text("nspname").equals("pg_catalog");
    ValueType value = valueType(type, builtIn, modifier);
    return new Resolved(
        value,
        switch (value.kind()) {
          case SMALLINT, INTEGER, BIGINT -> "bigint";
          case TEXT -> builtIn ? "text" : Sql.qualified(type.text("nspname"), type.text("typname"));
          default ->
              builtIn
                  ? type.text("plain")
                  : Sql.qualified(type.text("nspname"), type.text("typname"));
        });
  }

  private ValueType valueType(Row type, boolean builtIn, int modifier) throws SQLException {
    if (type.number("element") != 0) {
      ValueType element = of(type.number("element"), modifier).value();
      return switch (type.text("typtype")) {
        case "r" ->
            RANGE_ELEMENTS.contains(element.kind())
                ? ValueType.of(Kind.RANGE, element)
                : ValueType.of(Kind.OTHER);
        case "m" ->
            element.kind() == Kind.RANGE
                ? ValueType.of(Kind.ARRAY, element)
                : ValueType.of(Kind.OTHER);
        default -> ValueType.of(Kind.ARRAY, element);
      };
    }
    if (builtIn) {
      return ValueType.of(BUILT_IN.getOrDefault(type.text("typname"), Kind.OTHER));
    }
    return switch (type.text("typtype").equals("b") ? type.text("typname") : "") {
      case "citext" -> ValueType.of(Kind.TEXT);
      case "vector", "halfvec" ->
          new ValueType(Kind.VECTOR, null, null, modifier > 0 ? modifier : null);
      case "geometry", "geography" ->
          new ValueType(
              type.text("declared").contains("(Point") ? Kind.GEO_POINT : Kind.GEO_SHAPE,
              null,
              type.text("nspname"),
              null);
      default -> ValueType.of(Kind.OTHER);
    };
  }
}
