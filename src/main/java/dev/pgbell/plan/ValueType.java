package dev.pgbell.plan;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * A PostgreSQL type, reduced to what decides its JSON and its mapping.
 *
 * @param element what an array holds, or what a range runs over
 * @param schema where PostGIS is installed
 * @param dimensions the length of a vector, where it is declared
 */
public record ValueType(
    Kind kind, @Nullable ValueType element, @Nullable String schema, @Nullable Integer dimensions) {
  /** The rows of the type table in the documentation. */
  public enum Kind {
    BOOLEAN,
    SMALLINT,
    INTEGER,
    BIGINT,
    REAL,
    DOUBLE,
    TEXT,
    PADDED_TEXT,
    DATE,
    TIMESTAMP,
    TIMESTAMPTZ,
    JSON,
    ARRAY,
    RANGE,
    INET,
    CIDR,
    POINT,
    GEO_POINT,
    GEO_SHAPE,
    VECTOR,
    BYTEA,
    TSVECTOR,
    OTHER
  }

  public static ValueType of(Kind kind) {
    return new ValueType(kind, null, null, null);
  }

  public static ValueType of(Kind kind, ValueType element) {
    return new ValueType(kind, element, null, null);
  }

  /** The type itself, or that of the values inside an array. */
  public ValueType single() {
    return kind == Kind.ARRAY ? requireNonNull(element).single() : this;
  }

  /** Whether it is left out unless it is asked for by name. */
  public boolean needsAsking() {
    return single().kind == Kind.BYTEA || single().kind == Kind.TSVECTOR;
  }

  public boolean holdsTime() {
    return kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.TIMESTAMPTZ;
  }
}
