package dev.pgbell.store;

/** The references of one lane, for one generation or for all those of a definition. */
public record Queue(long definition, int generation, Lane lane) {
  static final int EVERY_GENERATION = 0;

  /** Where a definition's triggers stage. */
  public static Queue ofTriggers(long definition) {
    return new Queue(definition, EVERY_GENERATION, Lane.CHANGES);
  }

  public boolean feeds(Generation other) {
    return definition == other.definition()
        && (generation == EVERY_GENERATION || generation == other.id());
  }
}
