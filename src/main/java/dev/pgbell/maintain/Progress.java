package dev.pgbell.maintain;

/**
 * How far a load has come.
 *
 * @param expected the planner's estimate until the load is done
 */
public record Progress(String generation, long loaded, long expected, long parked, boolean done) {}
