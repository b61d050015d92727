package dev.pgbell.deliver;

import dev.pgbell.postgres.Database;
import dev.pgbell.spi.Address;
import dev.pgbell.store.Generation;
import dev.pgbell.store.Lane;
import dev.pgbell.store.Queue;
import dev.pgbell.store.Reference;
import dev.pgbell.store.Staging;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;

/**
 * Writes that may outlive the transaction they were read in: the sink never answered, or the
 * database went away and may have lost what was read. Each gets second looks, after the request
 * must have landed and after the tombstones that guarded against it have expired.
 */
final class Doubts {
  private static final List<Duration> LOOKS =
      List.of(Duration.ofSeconds(3), Duration.ofMinutes(1), Duration.ofMinutes(12));

  private record Doubt(Queue queue, List<Address> addresses) {}

  private final Deque<Doubt> unstaged = new ConcurrentLinkedDeque<>();

  void add(Generation generation, List<Address> sent) {
    if (!sent.isEmpty()) {
      unstaged.add(new Doubt(generation.queue(Lane.LATER), sent));
    }
  }

  /** Keeps them in memory for as long as the database is away. */
  synchronized void stage(Database database) {
    while (!unstaged.isEmpty()) {
      Doubt doubt = unstaged.getFirst();
      database.change(
          session ->
              LOOKS.forEach(
                  delay ->
                      Staging.add(
                          session,
                          doubt.queue(),
                          Reference.toAddresses(doubt.addresses()),
                          delay)));
      unstaged.removeFirst();
    }
  }
}
