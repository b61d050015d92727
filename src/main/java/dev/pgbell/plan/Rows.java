package dev.pgbell.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows that an index or an embed takes from a table, and what it makes of each. */
public record Rows(Table table, List<Field> fields, @Nullable String where, List<Embed> embeds) {}
