package dev.pgbell.plan;

/**
 * A view or function that a definition names. Replacing one changes documents with no write.
 *
 * @param identity its schema, name and argument types, as {@code pg_identify_object} spells them
 */
public record Routine(String name, String identity) {}
