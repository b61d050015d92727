package dev.pgbell.maintain;

import org.jspecify.annotations.Nullable;

/**
 * How to rebuild.
 *
 * @param swap whether the new generation starts serving once it is proven
 * @param rate the most documents to load in a second, or null for no limit
 */
public record RebuildOptions(boolean swap, boolean forceMerge, @Nullable Integer rate) {
  public static final RebuildOptions DEFAULT = new RebuildOptions(true, false, null);
}
