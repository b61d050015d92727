package dev.pgbell.spi;

import org.jspecify.annotations.Nullable;

/** Stores a document, or deletes it when {@code json} is null. */
@SuppressWarnings("ArrayRecordComponent") // The bytes pass through uncopied and are never compared.
public record Write(Address address, long version, byte @Nullable [] json) {
  public static Write delete(Address address, long version) {
    return new Write(address, version, null);
  }
}
