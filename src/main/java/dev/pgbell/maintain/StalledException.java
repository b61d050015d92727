package dev.pgbell.maintain;

import dev.pgbell.spi.PgbellException;

/** Work on a generation cannot go on, for a reason that is already in the user's words. */
final class StalledException extends PgbellException {
  private static final long serialVersionUID = 1L;
  private final boolean mayPass;

  StalledException(String message, boolean mayPass) {
    super(message);
    this.mayPass = mayPass;
  }

  @Override
  public boolean mayPass() {
    return mayPass;
  }
}
