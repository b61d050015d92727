package dev.pgbell.deliver;

import dev.pgbell.store.Lane;
import dev.pgbell.store.Queue;
import dev.pgbell.store.Staging;
import dev.pgbell.support.Backoff;
import dev.pgbell.support.Deadline;
import dev.pgbell.support.Threads;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.ExecutorService;
import java.util.function.IntConsumer;
import org.slf4j.LoggerFactory;

/**
 * The threads that deliver. Fresh changes have threads of their own, so they overtake bulk work and
 * never starve it. Queues take turns, a batch at a time, and one that fails rests alone.
 */
final class Crew implements AutoCloseable {
  private static final int FRESH_THREADS = 4;

  private static final int FRESH_BATCH = 500;

  /** If this many changes came during one batch, the next claim will seldom find none. */
  private static final int STEADY_FLOW = 2;

  /** What is going on with one queue. Guarded by the crew. */
  private static final class Work {
    final Backoff backoff = Backoff.forRetries();
    Deadline restsUntil = Deadline.now();
    final Pace pace = new Pace();
    final Floor floor = new Floor();
    boolean freshRunning;
    boolean freshAgain;
    boolean flowing;
    int bulkRunning;
    boolean exhausted;

    boolean isRunning() {
      return freshRunning || bulkRunning > 0;
    }
  }

  private final Courier courier;
  private final IntConsumer onBatch;
  private final ExecutorService fresh = Threads.pool("fresh", FRESH_THREADS);
  private final ExecutorService bulk = Threads.pool("bulk", Pace.MOST_THREADS);
  private final Map<Queue, Work> queues = new HashMap<>();

  private boolean closed;

  /** {@code onBatch} hears how many references each batch delivered, and 0 when a flow dries up. */
  Crew(Courier courier, IntConsumer onBatch) {
    this.courier = courier;
    this.onBatch = onBatch;
  }

  synchronized boolean isIdle() {
    return queues.values().stream().noneMatch(Work::isRunning);
  }

  /** How long until a queue that failed is tried again. */
  synchronized Duration rest(Queue queue) {
    return work(queue).restsUntil.remaining();
  }

  /** Whether a batch of single changes is in hand, as opposed to bulk work. */
  synchronized boolean hasChanges() {
    return queues.entrySet().stream()
        .anyMatch(entry -> entry.getKey().lane() == Lane.CHANGES && entry.getValue().isRunning());
  }

  /** Whether fresh changes come so fast that each batch of them starts the next. */
  synchronized boolean isFlowing() {
    return queues.values().stream().anyMatch(work -> work.flowing && work.freshRunning);
  }

  /**
   * For a change that is known to be new. Returns false if it has to wait for the batch in hand.
   */
  synchronized boolean answerRing(Queue queue) {
    Work work = work(queue);
    work.freshAgain = work.freshRunning;
    deliverNewest(queue);
    return !work.freshAgain;
  }

  synchronized void deliverNewest(Queue queue) {
    Work work = work(queue);
    if (!work.freshRunning && mayStart(work)) {
      work.freshRunning = true;
      // Below the floor, it would only walk over what the other threads hold.
      long since = work.bulkRunning > 0 ? work.floor.reached() : 0;
      fresh.execute(() ->
          finishNewest(
              queue,
              deliver(queue, session -> Staging.claimNewest(session, queue, since, FRESH_BATCH))));
    }
  }

  /** {@code oldest} is where a survey found the queue to start. */
  synchronized void deliverOldest(Queue queue, long oldest) {
    Work work = work(queue);
    boolean sweeping = work.floor.sweepIfDue(oldest, work.bulkRunning == 0);
    if (sweeping || !work.exhausted || queue.lane() != Lane.CHANGES) {
      startOldest(queue);
    }
  }

  private void startOldest(Queue queue) {
    Work work = work(queue);
    work.exhausted = false;
    // A reference in any other lane is a whole batch of documents.
    int most = queue.lane() == Lane.CHANGES ? work.pace.batch() : 1;

    while (work.bulkRunning < work.pace.threads() && mayStart(work)) {
      work.bulkRunning++;
      bulk.execute(() ->
          finishOldest(
              queue,
              most,
              deliver(
                  queue,
                  session ->
                      Staging.claimOldest(
                          session, queue, work.floor.next(), most, work.floor::reach))));
    }
  }

  private OptionalInt deliver(Queue queue, Courier.Claim claim) {
    synchronized (this) {
      if (!mayStart(work(queue))) {
        return OptionalInt.of(0);
      }
    }
    try {
      return courier.deliver(queue, claim);
    } catch (OutOfMemoryError | StackOverflowError e) {
      LoggerFactory.getLogger(Crew.class)
          .error(
              "A batch failed with {}, and is tried again. Give the JVM more memory.",
              e.toString());
      return OptionalInt.empty();
    }
  }

  private synchronized void finishNewest(Queue queue, OptionalInt delivered) {
    Work work = finish(queue, delivered);
    int count = delivered.orElse(0);
    if (work.flowing && count == 0) {
      onBatch.accept(0);
    }
    work.flowing = count >= STEADY_FLOW;
    boolean again = work.freshAgain || work.flowing;
    work.freshRunning = false;
    work.freshAgain = false;
    if (count == FRESH_BATCH) {
      startOldest(queue);
    }
    if (again) {
      deliverNewest(queue);
    }
  }

  /**
   * A batch that is not full has caught up, and going on would only share a trickle among threads.
   */
  private synchronized void finishOldest(Queue queue, int most, OptionalInt delivered) {
    Work work = finish(queue, delivered);
    work.bulkRunning--;
    if (delivered.orElse(0) == most) {
      work.pace.delivered(most, System.nanoTime());
      startOldest(queue);
    } else {
      work.pace.starved();
      work.exhausted = true;
    }
  }

  private Work finish(Queue queue, OptionalInt delivered) {
    Work work = work(queue);
    if (delivered.isEmpty()) {
      work.pace.failed();
      work.restsUntil = Deadline.after(work.backoff.next());
    } else if (delivered.getAsInt() > 0) {

      work.backoff.reset();
      onBatch.accept(delivered.getAsInt());
    }
    return work;
  }

  private boolean mayStart(Work work) {
    return !closed && work.restsUntil.hasPassed();
  }

  private Work work(Queue queue) {
    return queues.computeIfAbsent(queue, missing -> new Work());
  }

  /** Finishes the batches in hand. */
  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    Threads.finish(fresh);
    Threads.finish(bulk);
  }
}
