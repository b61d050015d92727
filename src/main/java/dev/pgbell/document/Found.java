package dev.pgbell.document;

import dev.pgbell.spi.Address;
import dev.pgbell.support.Words;
import org.jspecify.annotations.Nullable;

/**
 * A root row. With neither {@code json} nor {@code fault}, it does not pass the filter.
 *
 * @param version with the generation's offset added
 * @param writer the transaction that last wrote the row, unless it is a view's
 * @param fault why it cannot be made into a document
 */
@SuppressWarnings("ArrayRecordComponent") // The bytes pass through uncopied.
public record Found(
    Address address,
    long version,
    @Nullable String writer,
    byte @Nullable [] json,
    @Nullable String fault) {
  public String id() {
    return address.id();
  }

  /** Whether the index ought to hold it. */
  public boolean belongs() {
    return json != null || fault != null;
  }

  Found with(byte @Nullable [] document) {
    return new Found(address, version, writer, document, null);
  }

  Found tooLarge(long size) {
    return faulty(
        "The document has "
            + Words.count(size, "byte")
            + ", and the limit is "
            + (DocumentReader.MAX_DOCUMENT_BYTES >> 20)
            + " MB. Leave out or shorten its largest field.");
  }

  Found faulty(String reason) {
    return new Found(address, version, writer, null, reason);
  }
}
