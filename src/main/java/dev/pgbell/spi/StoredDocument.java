package dev.pgbell.spi;

/** A document as the sink holds it. */
@SuppressWarnings("ArrayRecordComponent") // The bytes pass through uncopied.
public record StoredDocument(long version, byte[] json) {}
