package dev.pgbell.gateway;

import dev.pgbell.testing.Database;
import dev.pgbell.testing.Unchecked;
import dev.pgbell.testing.Waiting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;

/** An application at work: threads that repeat a step until closed. Any failure fails the test. */
public final class Traffic implements AutoCloseable {
  /** Leaves most of a small machine to the servers. */
  private static final Duration PACE = Duration.ofMillis(20);

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Future<?>> loops = new ArrayList<>();
  private final AtomicLong steps = new AtomicLong();
  private volatile boolean closed;

  public Traffic(int threadCount, Consumer<Random> step) {
    for (int seed = 0; seed < threadCount; seed++) {
      Random random = new Random(seed);
      loops.add(threads.submit(() -> repeat(() -> step.accept(random))));
    }
  }

  public static Traffic writing(Database db, Function<Random, String> statements) {
    return new Traffic(2, random -> db.execute(statements.apply(random)));
  }

  /** Returns once this many further steps are done. */
  public void awaitSteps(int count) {
    long goal = steps.get() + count;
    Waiting.await().until(() -> steps.get() >= goal || loops.stream().anyMatch(Future::isDone));
    loops.stream().filter(Future::isDone).forEach(loop -> Unchecked.get(loop::get));
  }

  @Override
  public void close() {
    closed = true;
    threads.shutdown();
    loops.forEach(loop -> Unchecked.get(() -> loop.get(1, TimeUnit.MINUTES)));
  }

  private void repeat(Runnable step) {
    while (!closed) {
      step.run();
      steps.incrementAndGet();
      LockSupport.parkNanos(PACE.toNanos());
    }
  }
}
