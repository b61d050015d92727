package dev.pgbell.spi;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** A document on its way through {@link Transform}s. Its id and version cannot be changed. */
public final class Document {
  private final String id;
  private final ObjectNode source;
  private boolean dropped;
  private @Nullable String rejection;

  /** For testing a transform. */
  public Document(String id, ObjectNode source) {
    this.id = id;
    this.source = source;
  }

  /** The id that the sink keeps it under. */
  public String id() {
    return id;
  }

  /** The fields, to be changed in place. */
  public ObjectNode source() {
    return source;
  }

  /** Keeps it out of the sink, and deletes any copy that is there. */
  public void drop() {
    dropped = true;
  }

  /** Parks it with this reason, until its row changes or somebody retries it. */
  public void reject(String reason) {
    rejection = reason;
  }

  /** Whether {@link #drop} was called. */
  public boolean isDropped() {
    return dropped;
  }

  /** The reason that {@link #reject} was given. */
  public Optional<String> rejection() {
    return Optional.ofNullable(rejection);
  }
}
