package dev.pgbell.deliver;

import dev.pgbell.postgres.Database;
import dev.pgbell.spi.Address;
import dev.pgbell.store.Generation;
import dev.pgbell.store.Lane;
import dev.pgbell.store.Queue;
import dev.pgbell.store.Reference;
import dev.pgbell.store.Senders;
import dev.pgbell.store.Staging;
import dev.pgbell.support.Deadline;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedDeque;

/**
 * Writes that may outlive the transaction they were read in: the sink never answered, or the
 * database went away and may have lost what was read. Each gets second looks, after the request
 * must have landed and after the tombstones that guarded against it have expired.
 */
final class Doubts {
  private static final List<Duration> LOOKS =
      List.of(Duration.ofSeconds(3), Duration.ofMinutes(1), Duration.ofMinutes(12));

  private static final Duration SIGN_IN_EVERY = Duration.ofMinutes(1);

  private record Doubt(Queue queue, List<Address> addresses) {}

  private final Deque<Doubt> unstaged = new ConcurrentLinkedDeque<>();
  private final UUID sender = UUID.randomUUID();
  private Deadline nextSignIn = Deadline.now();
  private volatile boolean signedIn;

  /** Whether the death of this process, and so of its doubts, would be noticed. */
  boolean isSignedIn() {
    return signedIn;
  }

  void add(Generation generation, List<Address> sent) {
    if (!sent.isEmpty()) {
      unstaged.add(new Doubt(generation.queue(Lane.LATER), sent));
    }
  }

  /** Keeps them in memory for as long as the database is away. */
  synchronized void stage(Database database) {
    if (nextSignIn.hasPassed()) {
      database.change(session -> Senders.renew(session, sender));
      nextSignIn = Deadline.after(SIGN_IN_EVERY);
      signedIn = true;
    }
    while (!unstaged.isEmpty()) {
      Doubt doubt = unstaged.getFirst();
      database.change(session ->
          LOOKS.forEach(delay ->
              Staging.add(
                  session, doubt.queue(), Reference.toAddresses(doubt.addresses()), delay)));
      unstaged.removeFirst();
    }
  }

  /** For when every doubt has been staged, and no more can arise. */
  void signOut(Database database) {
    database.change(session -> Senders.remove(session, sender));
  }
}
