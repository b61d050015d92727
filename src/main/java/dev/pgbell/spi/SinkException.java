package dev.pgbell.spi;

import org.jspecify.annotations.Nullable;

/** The sink failed as a whole. No document is to blame, so the work is kept and tried again. */
public final class SinkException extends PgbellException {
  private static final long serialVersionUID = 1L;

  /** What is known about the request that failed. */
  public enum Kind {
    /** It was not carried out, and may succeed later. */
    UNAVAILABLE,
    /** It was sent and never answered, so it may yet be carried out. */
    UNANSWERED,
    /** It was refused for a reason that somebody has to mend. */
    REFUSED
  }

  private final Kind kind;

  public SinkException(Kind kind, String message, @Nullable Throwable cause) {
    super(message, kind != Kind.REFUSED, cause);
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }
}
