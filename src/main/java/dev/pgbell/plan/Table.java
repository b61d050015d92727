package dev.pgbell.plan;

import dev.pgbell.postgres.Sql;

/** A table or view. SQL snippets call its row by {@code name}. */
public record Table(String schema, String name, Kind kind) {
  /** How changes to it can be seen. */
  public enum Kind {
    PLAIN,
    PARTITIONED,
    VIEW,
    /** A materialised view, or a table that keeps rows on another server. */
    UNWATCHABLE
  }

  public boolean takesTriggers() {
    return kind == Kind.PLAIN || kind == Kind.PARTITIONED;
  }

  public String sql() {
    return Sql.qualified(schema, name);
  }

  /** As a user would write it. */
  @Override
  public String toString() {
    return spell(schema) + "." + spell(name);
  }

  /** An identifier for messages, in quotes only where its letters need them. */
  public static String spell(String identifier) {
    return identifier.matches("[a-z_][a-z0-9_]*") ? identifier : Sql.identifier(identifier);
  }
}
