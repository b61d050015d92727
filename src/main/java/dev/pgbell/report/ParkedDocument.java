package dev.pgbell.report;

/**
 * A document that could not be delivered to a generation, which is given by its name in the sink.
 */
public record ParkedDocument(String index, String generation, String id, String reason) {}
