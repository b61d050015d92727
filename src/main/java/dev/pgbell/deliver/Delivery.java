package dev.pgbell.deliver;

import dev.pgbell.store.Generation;
import dev.pgbell.store.Lane;
import dev.pgbell.store.Queue;
import dev.pgbell.store.Reference;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * How one batch went for one generation of an index.
 *
 * @param sent writes and deletes that went to the sink
 * @param conflicts those that met a higher version there, and were read again
 * @param changes the changes that it made searchable, which is none for bulk work
 * @param took from the claim of those changes to the commit
 */
public record Delivery(
    String index, boolean failed, int sent, int conflicts, List<Reference> changes, Duration took) {

  static Delivery failed(Generation generation) {
    return new Delivery(generation.index(), true, 0, 0, List.of(), Duration.ZERO);
  }

  static Delivery of(
      Generation generation,
      Queue queue,
      List<Reference> references,
      Receipt receipt,
      long claimedNanos) {
    return new Delivery(
        generation.index(),
        false,
        receipt.sent.size(),
        receipt.conflicts,
        generation.serving() && queue.lane() == Lane.CHANGES ? references : List.of(),
        Duration.ofNanos(System.nanoTime() - claimedNanos));
  }

  /** The time from each change's write to its delivery. */
  public Stream<Duration> lags() {
    return changes.stream().map(change -> took.plusNanos(change.waitedNanos()));
  }
}
