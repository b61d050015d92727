package dev.pgbell.spi;

import org.jspecify.annotations.Nullable;

/** A failure whose message tells the user the cause and the fix, and needs no stack trace. */
public class PgbellException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public PgbellException(String message) {
    super(message);
  }

  public PgbellException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  /** Whether the same call may succeed later with nobody changing anything. */
  public boolean mayPass() {
    return false;
  }

  /** What to tell the user about any failure, expected or not. */
  public static String describe(Throwable failure) {
    return failure instanceof PgbellException
        ? String.valueOf(failure.getMessage())
        : "Unexpected " + failure + ". Please report this.";
  }
}
