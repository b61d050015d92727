package dev.pgbell.benchmark;

/** Starts on a shop without pgbell, and leaves it installed with everything delivered. */
interface Measurement {
  /** Returns the figures as one line. */
  String measure(Rig rig);
}
