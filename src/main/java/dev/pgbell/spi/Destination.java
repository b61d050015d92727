package dev.pgbell.spi;

import org.jspecify.annotations.Nullable;

/**
 * One generation of an index, as a sink sees it.
 *
 * @param index the name that applications search
 * @param owner marks what this database created, so that nothing else is written to or dropped
 * @param pipeline the ingest pipeline that documents pass through
 */
public record Destination(String index, int number, String owner, @Nullable String pipeline) {}
