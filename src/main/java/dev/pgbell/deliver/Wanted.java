package dev.pgbell.deliver;

import dev.pgbell.spi.Address;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a batch knows about one document while it brings it up to date. */
final class Wanted {
  final String id;

  /** Where the sink may hold it, apart from where its row now says. */
  final Set<Address> addresses = new HashSet<>(2);

  /** Whether somebody asked about the id itself, so that it must go if it has no row. */
  boolean named;

  /** The row version of its delete, until that has been turned into a floor. */
  @Nullable Long carried;

  /** A version that the sink holds or may come to hold, so that a lower one would be refused. */
  long floor;

  /** Whether the sink has confirmed its delete, and only the look after that is left. */
  boolean deleted;

  Wanted(String id) {
    this.id = id;
  }

  void carry(@Nullable Long version) {
    if (version != null && (carried == null || version > carried)) {
      carried = version;
    }
  }

  void raiseFloor(long version) {
    floor = Math.max(floor, version);
  }
}
