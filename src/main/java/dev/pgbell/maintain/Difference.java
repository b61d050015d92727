package dev.pgbell.maintain;

import dev.pgbell.spi.Address;
import java.util.List;
import java.util.Locale;

/**
 * A document that the index has wrong.
 *
 * @param fields how its fields differ, if it is stale
 */
public record Difference(Kind kind, Address address, List<String> fields) {
  /** The ways of being wrong. */
  public enum Kind {
    MISSING,
    STALE,
    /** A second copy, under a routing value that the row does not have. */
    DUPLICATED,
    LEFT_OVER;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }
}
