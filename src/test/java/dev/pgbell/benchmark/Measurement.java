package dev.pgbell.benchmark;

/** Starts on a shop without pgbell. If it installs a workload, it leaves everything delivered. */
interface Measurement {
  /** Returns the figures, as lines. */
  String measure(Rig rig);
}
