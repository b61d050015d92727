package dev.pgbell.deliver;

import dev.pgbell.document.Outlets;
import dev.pgbell.postgres.Database;
import dev.pgbell.postgres.DatabaseException;
import dev.pgbell.spi.PgbellException;
import dev.pgbell.store.Lane;
import dev.pgbell.store.Queue;
import dev.pgbell.store.Staging;
import dev.pgbell.support.Backoff;
import dev.pgbell.support.Deadline;
import dev.pgbell.support.Signal;
import dev.pgbell.support.Threads;
import dev.pgbell.support.Troubles;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * Delivers whatever is staged, until it is closed: finds work for the crew, and sleeps when it can.
 */
public final class Dispatcher implements AutoCloseable {
  /** Covers a lost notification. */
  private static final Duration SLOW_TIMER = Duration.ofSeconds(10);

  /** How often to look while another gateway minds the bell. */
  private static final Duration SLOW_POLL = Duration.ofSeconds(1);

  private static final Duration QUICK_POLL = Duration.ofMillis(50);

  /** Changes that have waited this long are a backlog, which more threads work on. */
  private static final Duration BACKLOG_AGE = Duration.ofMillis(250);

  private final Database database;
  private final Runnable onReconcileWanted;
  private final Troubles troubles;
  private final Doubts doubts = new Doubts();
  private final Traffic traffic = new Traffic();
  private final Signal signal = new Signal();
  private final Backoff polling = new Backoff(Duration.ofMillis(1), SLOW_POLL);
  private final AtomicBoolean rung = new AtomicBoolean();
  private final AtomicBoolean progressed = new AtomicBoolean();
  private final ExecutorService thread = Threads.pool("dispatch", 1);
  private final Courier courier;
  private final Crew crew;
  private final Doorbell doorbell;
  private Deadline nextSurvey = Deadline.now();
  private volatile boolean closed;

  private Dispatcher(
      Database database,
      Outlets outlets,
      Runnable onReconcileWanted,
      Troubles troubles,
      Consumer<Delivery> onDelivery) {
    this.troubles = troubles;
    this.database = database;
    this.onReconcileWanted = onReconcileWanted;
    this.courier = new Courier(database, outlets, doubts, troubles, onDelivery);
    this.crew = new Crew(courier, this::delivered);
    this.doorbell = new Doorbell(database, this::ring, signal::raise);
  }

  /** For a command that delivers for a short while. */
  public static Dispatcher polling(Database database, Outlets outlets, Runnable onReconcileWanted) {
    Dispatcher dispatcher =
        new Dispatcher(database, outlets, onReconcileWanted, new Troubles(), delivery -> {});
    dispatcher.thread.execute(dispatcher::run);
    return dispatcher;
  }

  public static Dispatcher listening(
      Database database,
      Outlets outlets,
      Runnable onReconcileWanted,
      Troubles troubles,
      Consumer<Delivery> onDelivery) {
    Dispatcher dispatcher =
        new Dispatcher(database, outlets, onReconcileWanted, troubles, onDelivery);
    dispatcher.thread.execute(dispatcher::run);
    dispatcher.doorbell.start();
    return dispatcher;
  }

  private void ring(long definition) {
    if (doubts.isSignedIn()) {
      crew.deliverNewest(Queue.ofTriggers(definition));
    }
    traffic.note(1);
    rung.set(true);
    signal.raise();
  }

  private void delivered(int references) {
    traffic.note(references);
    progressed.set(true);
    signal.raise();
  }

  private void run() {
    Backoff retries = Backoff.forRetries();
    try {
      while (!closed) {
        Duration pause;
        try {
          pause = pass();
          retries.reset();
        } catch (RuntimeException e) {
          troubles.report("Delivery", PgbellException.describe(e));
          doorbell.release();
          pause = retries.next();
        }
        signal.await(pause);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Returns how long nothing more needs doing, unless a signal comes. */
  private Duration pass() {
    if (rung.getAndSet(false)) {
      doorbell.release();
      polling.reset();
      // The batch that the ring started has the cores to itself. Its end is a signal.
      return crew.isIdle() ? polling.next() : Duration.ofMillis(10);
    }
    if (progressed.getAndSet(false)) {
      polling.reset();
    }
    doubts.stage(database);
    // The bell is taken first: a writer either finished before the survey, or will ring.
    boolean asleep = crew.isIdle() && !traffic.isHeavy() && doorbell.take();
    if (!nextSurvey.hasPassed()) {
      return nextSurvey.remaining();
    }
    Duration untilDue = SLOW_TIMER;
    for (Staging.Waiting waiting : survey()) {
      untilDue = shorter(untilDue, dispatch(waiting));
    }
    if (asleep && !untilDue.isZero()) {
      return untilDue;
    }
    doorbell.release();
    return shorter(polling.next(), doorbell.isMindedElsewhere() ? SLOW_POLL : QUICK_POLL);
  }

  /**
   * A long snapshot keeps dead rows that each survey walks over, so slow surveys are spaced out.
   */
  private List<Staging.Waiting> survey() {
    long start = System.nanoTime();
    List<Staging.Waiting> queues = database.ask(Staging::survey);
    nextSurvey =
        Deadline.after(shorter(Duration.ofNanos(2 * (System.nanoTime() - start)), SLOW_POLL));
    List<Queue> due =
        queues.stream()
            .filter(waiting -> !waiting.age().isNegative())
            .map(Staging.Waiting::queue)
            .toList();
    courier.noticeHealing(due);
    if (due.isEmpty()) {
      troubles.clear("Delivery");
    }
    return queues;
  }

  /** Returns how long until the queue is due, which is zero if it is being worked on. */
  private Duration dispatch(Staging.Waiting waiting) {
    Queue queue = waiting.queue();
    if (queue.lane() == Lane.RECONCILE) {
      onReconcileWanted.run();
      return SLOW_TIMER;
    }
    if (queue.lane() != Lane.CHANGES && waiting.age().isNegative()) {
      return waiting.age().negated();
    }
    if (queue.lane() == Lane.CHANGES && waiting.hasRecent()) {
      crew.deliverNewest(queue);
    }
    if (queue.lane() != Lane.CHANGES || waiting.age().compareTo(BACKLOG_AGE) > 0) {
      crew.deliverOldest(queue, waiting.oldest());
    }
    return crew.rest(queue);
  }

  private static Duration shorter(Duration first, Duration second) {
    return first.compareTo(second) < 0 ? first : second;
  }

  /** Finishes the batches in hand. */
  @Override
  public void close() {
    closed = true;
    signal.raise();
    Threads.finish(thread);
    doorbell.close();
    crew.close();
    boolean finished = crew.isIdle();
    try {
      doubts.stage(database);
      if (finished) {
        doubts.signOut(database);
      }
    } catch (DatabaseException e) {
      troubles.report(
          "Delivery",
          "Could not sign out, so a gateway will reconcile the indexes later. " + e.getMessage());
    }
  }
}
