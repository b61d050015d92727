package dev.pgbell.testing;

/** What a command left behind. */
public record Result(int status, String out, String err) {

  public Result ok() {
    return hasStatus(0);
  }

  /** Fails with all that the command printed, unless it exited with this status. */
  public Result hasStatus(int expected) {
    if (status != expected) {
      throw new AssertionError(
          "Expected exit status %d but got %d\n--- out\n%s--- err\n%s"
              .formatted(expected, status, out, err));
    }
    return this;
  }
}
