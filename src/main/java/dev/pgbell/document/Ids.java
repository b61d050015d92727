package dev.pgbell.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgbell.spi.Address;
import dev.pgbell.spi.Sink;
import org.jspecify.annotations.Nullable;

/** What sinks accept as ids and routing values. */
public final class Ids {
  private Ids() {}

  /** An empty routing value means the same as none. */
  public static Address address(String id, @Nullable String routing) {
    return new Address(id, routing == null || routing.isEmpty() ? null : routing);
  }

  public static boolean isUsable(String id) {
    // No character takes more than three bytes, which spares most ids the encoding.
    return !id.isEmpty()
        && (id.length() * 3 <= Sink.MAX_ID_BYTES || id.getBytes(UTF_8).length <= Sink.MAX_ID_BYTES);
  }
}
