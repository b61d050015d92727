package dev.pgbell.plan.render;

import static java.util.Objects.requireNonNull;

import dev.pgbell.plan.ValueType;
import dev.pgbell.plan.ValueType.Kind;
import dev.pgbell.postgres.Sql;

/** SQL that gives a value the form it has in a document. */
final class ValueSql {
  private static final String VALUE = "pgbell_value";

  private ValueSql() {}

  /** For a column, which costs nothing to name more than once. */
  static String ofColumn(String column, ValueType type) {
    return switch (type.kind()) {
      case BOOLEAN, SMALLINT, INTEGER, BIGINT, TEXT -> column;
      case PADDED_TEXT, CIDR, TSVECTOR, OTHER -> column + "::text";
      case REAL, DOUBLE -> "NULLIF(NULLIF(NULLIF(" + column + ", 'NaN'), 'Infinity'), '-Infinity')";
      case DATE -> withinYears(column, "9999-12-31");
      case TIMESTAMP, TIMESTAMPTZ -> withinYears(column, "9999-12-31 23:59:59.999999");
      // Going through jsonb drops the line breaks and repeated keys that json keeps.
      case JSON ->
          "CASE WHEN jsonb_typeof(%1$s) <> 'object' THEN jsonb_build_object('value', %1$s) ELSE %1$s END"
              .formatted(column + "::jsonb");
      case ARRAY -> array(column, requireNonNull(type.element()));
      case RANGE -> range(column, requireNonNull(type.element()));
      case INET -> "host(" + column + ")";
      case POINT -> point(column, "(" + column + ")[0]", "(" + column + ")[1]");
      case GEO_POINT ->
          point(
              column,
              postgis(type, "st_x", degrees(column, type)),
              postgis(type, "st_y", degrees(column, type)));
      case GEO_SHAPE ->
          "CASE WHEN NOT %s THEN %s::jsonb END"
              .formatted(
                  postgis(type, "st_isempty", degrees(column, type)),
                  postgis(type, "st_asgeojson", degrees(column, type) + ", 15, 0"));
      case VECTOR -> column + "::real[]";
      case BYTEA -> "translate(encode(" + column + ", 'base64'), chr(10), '')";
    };
  }

  /** For an expression, which is evaluated once. */
  static String ofExpression(String expression, ValueType type) {
    String rendered = ofColumn(VALUE, type);
    return rendered.indexOf(VALUE) == rendered.lastIndexOf(VALUE)
        ? ofColumn(expression, type)
        : "(SELECT %s FROM (SELECT %s AS %s OFFSET 0) AS pgbell_once)"
            .formatted(rendered, expression, VALUE);
  }

  private static String withinYears(String column, String last) {
    return "CASE WHEN %1$s < '0001-01-01' THEN '0001-01-01' WHEN %1$s > '%2$s' THEN '%2$s' ELSE %1$s END"
        .formatted(column, last);
  }

  private static String array(String column, ValueType element) {
    String rendered = ofColumn(VALUE, element);
    if (rendered.equals(VALUE)) {
      return column;
    }
    if (rendered.equals(VALUE + "::text")) {
      return column + "::text[]";
    }
    return "CASE WHEN %1$s IS NOT NULL THEN array_to_json(ARRAY(SELECT to_json(%2$s) FROM (SELECT unnest(%1$s) AS %3$s) AS pgbell_element)) END"
        .formatted(column, rendered, VALUE);
  }

  private static String range(String column, ValueType element) {
    // A date field counts milliseconds, and rejects a range whose open ends leave none between
    // them.
    String brief =
        element.kind() == Kind.TIMESTAMP || element.kind() == Kind.TIMESTAMPTZ
            ? " OR upper(%1$s) < lower(%1$s) + interval '2 ms'".formatted(column)
            : "";
    return ("CASE WHEN NOT isempty(%1$s) THEN json_strip_nulls(json_build_object("
            + "CASE WHEN lower_inc(%1$s)%4$s THEN 'gte' ELSE 'gt' END, %2$s, CASE WHEN upper_inc(%1$s)%4$s THEN 'lte' ELSE 'lt' END, %3$s)) END")
        .formatted(
            column,
            ofColumn("lower(" + column + ")", element),
            ofColumn("upper(" + column + ")", element),
            brief);
  }

  private static String point(String column, String x, String y) {
    return "CASE WHEN %1$s IS NOT NULL AND %2$s IS NOT NULL THEN json_build_object('lon', %2$s, 'lat', %3$s) END"
        .formatted(column, x, y);
  }

  /** A PostGIS value in longitude and latitude. One with no reference system is taken to be so. */
  private static String degrees(String column, ValueType type) {
    String geometry = column + "::" + Sql.qualified(requireNonNull(type.schema()), "geometry");
    return "CASE WHEN %s IN (0, 4326) THEN %s ELSE %s END"
        .formatted(
            postgis(type, "st_srid", geometry),
            geometry,
            postgis(type, "st_transform", geometry + ", 4326"));
  }

  private static String postgis(ValueType type, String function, String arguments) {
    return Sql.qualified(requireNonNull(type.schema()), function) + "(" + arguments + ")";
  }
}
