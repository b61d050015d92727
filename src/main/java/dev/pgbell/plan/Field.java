package dev.pgbell.plan;

import org.jspecify.annotations.Nullable;

/** One field of a document: a column if {@code sql} is null, else what that expression gives. */
public record Field(String name, @Nullable String column, @Nullable String sql, ValueType type) {}
