package dev.pgbell.spi;

import java.util.List;

/**
 * Changes, enriches or drops documents between the database and the sink. It is called from several
 * threads at once, and again for the same rows by retries, {@code verify} and {@code preview}, so
 * it should have no side effects and give the same result for the same input.
 */
@FunctionalInterface
public interface Transform {
  /**
   * Works on the documents in place. A call must return within 10 seconds, and batches shrink until
   * it does.
   *
   * <p>An exception fails the batch, which is read and tried again for as long as it takes. Those
   * that bad data typically causes ({@link NullPointerException}, {@link IllegalArgumentException},
   * {@link ClassCastException}, {@link IndexOutOfBoundsException}, {@link ArithmeticException} and
   * {@link java.time.DateTimeException}) instead park the document that is found to cause them.
   */
  void apply(List<Document> batch) throws Exception;

  /**
   * Whether its result can change while the row does not, as when it asks another service. An index
   * that uses such a transform must be verified on a schedule.
   */
  default boolean drifts() {
    return false;
  }
}
