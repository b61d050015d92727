package dev.pgbell.document;

import dev.pgbell.spi.PgbellException;
import org.jspecify.annotations.Nullable;

/** A transform failed as a whole. No document is to blame, so the work is tried again. */
final class TransformException extends PgbellException {
  private static final long serialVersionUID = 1L;

  TransformException(String plugin, String what, boolean mayPass, @Nullable Throwable cause) {
    super("The transform \"" + plugin + "\" " + what, mayPass, cause);
  }

  static TransformException of(String plugin, Throwable failure) {
    return failure instanceof PgbellException known
        ? new TransformException(plugin, "failed. " + known.getMessage(), known.mayPass(), known)
        : new TransformException(
            plugin, "failed with " + failure, failure instanceof Exception, failure);
  }
}
