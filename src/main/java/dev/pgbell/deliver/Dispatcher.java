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

  /** How often to look while changes are being delivered. The end of their batch is a signal. */
  private static final Duration BUSY_POLL = Duration.ofMillis(20);

  /** How soon bulk work is taken up that failed, was not due yet, or was another gateway's. */
  private static final Duration BULK_POLL = Duration.ofMillis(200);

  /** Changes that have waited this long are a backlog, which more threads work on. */
  private static final Duration BACKLOG_AGE = Duration.ofMillis(250);

  private final Database database;
  private final Runnable onChoreDue;
  private final Troubles troubles;
  private final Doubts doubts = new Doubts();
  private final Traffic traffic = new Traffic();
  private final Signal signal = new Signal();
  private final Backoff polling = new Backoff(Duration.ofMillis(1), SLOW_POLL);
  private final AtomicBoolean rung = new AtomicBoolean();
  private final AtomicBoolean crowded = new AtomicBoolean();

  private final ExecutorService thread = Threads.pool("dispatch", 1);
  private final Courier courier;
  private final Crew crew;
  private final Doorbell doorbell;
  private Deadline nextSurvey = Deadline.now();
  private Deadline nextSurveyInFlow = Deadline.now();
  private List<Queue> loads = List.of();
  private volatile boolean closed;

  private Dispatcher(
      Database database,
      Outlets outlets,
      Runnable onChoreDue,
      Troubles troubles,
      Consumer<Delivery> onDelivery) {
    this.troubles = troubles;
    this.database = database;
    this.onChoreDue = onChoreDue;
    this.courier = new Courier(database, outlets, doubts, troubles, onDelivery);
    this.crew = new Crew(courier, this::delivered);
    this.doorbell = new Doorbell(database, this::ring, signal::raise);
  }

  /** For a command that delivers for a short while. */
  public static Dispatcher polling(Database database, Outlets outlets, Runnable onChoreDue) {
    Dispatcher dispatcher =
        new Dispatcher(database, outlets, onChoreDue, new Troubles(), delivery -> {});
    dispatcher.thread.execute(dispatcher::run);
    return dispatcher;
  }

  public static Dispatcher listening(
      Database database,
      Outlets outlets,
      Runnable onChoreDue,
      Troubles troubles,
      Consumer<Delivery> onDelivery) {
    Dispatcher dispatcher = new Dispatcher(database, outlets, onChoreDue, troubles, onDelivery);
    dispatcher.thread.execute(dispatcher::run);
    dispatcher.doorbell.start();
    return dispatcher;
  }

  private void ring(long definition) {
    if (doubts.isSignedIn() && !crew.answerRing(Queue.ofTriggers(definition))) {
      crowded.set(true);
    }
    traffic.note(1);
    rung.set(true);
    signal.raise();
  }

  private void delivered(int references) {
    traffic.note(references);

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

  /**
   * Each survey walks over the delivered references that vacuum has not removed, so slow ones are
   * spaced out, and further during a flow of changes, which needs none.
   */
  private List<Staging.Waiting> survey() {
    long start = System.nanoTime();
    List<Staging.Waiting> queues = database.ask(Staging::survey);
    Duration took = Duration.ofNanos(System.nanoTime() - start);
    nextSurvey = Deadline.after(shorter(took.multipliedBy(2), SLOW_POLL));
    nextSurveyInFlow = Deadline.after(shorter(took.multipliedBy(8), BULK_POLL));
    List<Queue> due =
        queues.stream()
            .filter(waiting -> !waiting.age().isNegative())
            .map(Staging.Waiting::queue)
            .toList();
    courier.noticeHealing(due);
    if (due.isEmpty()) {
      troubles.clear("Delivery");
    }
    List<Queue> earlierLoads = loads;
    loads =
        queues.stream()
            .map(Staging.Waiting::queue)
            .filter(queue -> queue.lane() == Lane.LOAD)
            .toList();
    if (!loads.containsAll(earlierLoads)) {
      onChoreDue.run();
    }
    return queues;
  }

  /** Returns how long nothing more needs doing, unless a signal comes. */
  private Duration pass() {
    // A lone writer loses nothing by ringing, so the bell is kept until rings overlap or abound.
    if (crowded.getAndSet(false) || traffic.isHeavy()) {
      doorbell.release();
    }
    // The batch that a ring started has the cores to itself.
    if (rung.getAndSet(false) && crew.hasChanges()) {
      return BUSY_POLL;
    }
    doubts.stage(database);
    // The bell is taken first: a writer either finished before the survey, or will ring.
    boolean asleep = !crew.hasChanges() && !traffic.isHeavy() && doorbell.take();
    Deadline surveyDue = nextSurvey.hasPassed() && crew.isFlowing() ? nextSurveyInFlow : nextSurvey;
    if (!surveyDue.hasPassed()) {
      return surveyDue.remaining();
    }
    Duration untilDue = SLOW_TIMER;
    for (Staging.Waiting waiting : survey()) {
      untilDue = shorter(untilDue, dispatch(waiting));
    }
    if (asleep && !untilDue.isZero()) {
      return untilDue;
    }
    doorbell.release();
    if (crew.hasChanges()) {
      polling.reset();
      return BUSY_POLL;
    }
    return shorter(polling.next(), doorbell.isMindedElsewhere() ? SLOW_POLL : QUICK_POLL);
  }

  /** Returns how long until the queue needs another look, which is zero for changes in hand. */
  private Duration dispatch(Staging.Waiting waiting) {
    Queue queue = waiting.queue();
    if (queue.lane() == Lane.RECONCILE) {
      onChoreDue.run();
      return SLOW_TIMER;
    }
    if (queue.lane() == Lane.CHANGES) {
      if (waiting.hasRecent()) {
        crew.deliverNewest(queue);
      }
      if (waiting.age().compareTo(BACKLOG_AGE) > 0) {
        crew.deliverOldest(queue, waiting.oldest());
      }
      return crew.rest(queue);
    }
    if (waiting.age().isNegative()) {
      return waiting.age().negated();
    }
    // Bulk work goes on by itself, so a gateway can sleep beside it.
    crew.deliverOldest(queue, waiting.oldest());
    return crew.rest(queue).plus(BULK_POLL);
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
