package dev.pgbell.store;

/** Kinds of work that queue apart, so that none waits behind another. Stored by position. */
public enum Lane {
  /** References to one row each, mostly from triggers. */
  CHANGES,
  /** References to many documents each: fan-outs, repairs and large resyncs. */
  BULK,
  /** The key ranges of a generation that is being filled. */
  LOAD,
  /** Second looks, which nobody waits for. */
  LATER,
  RECONCILE;

  @SuppressWarnings("EnumOrdinal") // The migrations fix these numbers.
  static Lane of(int code) {
    return values()[code];
  }

  @SuppressWarnings("EnumOrdinal")
  int code() {
    return ordinal();
  }
}
