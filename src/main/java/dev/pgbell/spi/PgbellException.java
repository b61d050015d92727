package dev.pgbell.spi;

import org.jspecify.annotations.Nullable;

/** A failure whose message tells the user the cause and the fix, and needs no stack trace. */
public class PgbellException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final boolean mayPass;

  public PgbellException(String message) {
    this(message, false);
  }

  public PgbellException(String message, boolean mayPass) {
    this(message, mayPass, null);
  }

  public PgbellException(String message, @Nullable Throwable cause) {
    this(message, false, cause);
  }

  public PgbellException(String message, boolean mayPass, @Nullable Throwable cause) {
    super(message, cause);
    this.mayPass = mayPass;
  }

  /** Whether the same call may succeed later with nobody changing anything. */
  public boolean mayPass() {
    return mayPass;
  }

  /** What to tell the user about any failure, expected or not. */
  public static String describe(Throwable failure) {
    return failure instanceof PgbellException
        ? String.valueOf(failure.getMessage())
        : "Unexpected " + failure + ". Please report this.";
  }
}
