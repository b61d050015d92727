package dev.pgbell.spi;

/** What became of one {@link Write}. */
public sealed interface Outcome {
  Outcome APPLIED = new Applied();

  /** The sink holds it. Deleting what was not there counts too. */
  record Applied() implements Outcome {}

  /** The sink holds a higher version. */
  record Conflict(long storedVersion) implements Outcome {}

  /** The sink will never take this document as it is. Not for deletes. */
  record Rejected(String reason) implements Outcome {}
}
