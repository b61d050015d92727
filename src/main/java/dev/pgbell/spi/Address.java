package dev.pgbell.spi;

import org.jspecify.annotations.Nullable;

/** Where a document is kept. A null routing value is the sink's default placement. */
public record Address(String id, @Nullable String routing) {}
