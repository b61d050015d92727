package dev.pgbell.support;

import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.LoggerFactory;

/** Named daemon threads, and their orderly end. */
public final class Threads {
  private static final Duration GRACE = Duration.ofSeconds(20);

  private static final AtomicLong DEATHS = new AtomicLong();

  private Threads() {}

  /** How many threads an error has ended. What they were doing stays undone until a restart. */
  public static long deaths() {
    return DEATHS.get();
  }

  /** A pool whose threads end when they have been idle for a while. */
  public static ExecutorService pool(String name, int size) {
    AtomicInteger count = new AtomicInteger();
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            size,
            size,
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(),
            task -> {
              Thread thread = new Thread(task, "pgbell-" + name + "-" + count.incrementAndGet());
              thread.setDaemon(true);
              thread.setUncaughtExceptionHandler(Threads::died);
              return thread;
            });
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  /** Lets running tasks finish, and interrupts those that take too long. */
  public static void finish(ExecutorService pool) {
    finish(pool, GRACE);
  }

  /** For work that is not worth waiting for a server that is away. */
  public static void finishSoon(ExecutorService pool) {
    finish(pool, Duration.ofSeconds(2));
  }

  private static void finish(ExecutorService pool, Duration grace) {
    pool.shutdown();
    despiteInterrupt(() -> {
      try {
        if (!pool.awaitTermination(grace.toMillis(), TimeUnit.MILLISECONDS)) {
          pool.shutdownNow();
        }
      } catch (InterruptedException e) {
        pool.shutdownNow();
        Thread.currentThread().interrupt();
      }
    });
  }

  /** For closing, which callers often do because they were interrupted, and which must end well. */
  public static void despiteInterrupt(Runnable step) {
    boolean interrupted = Thread.interrupted();
    try {
      step.run();
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Interrupts running tasks, and waits for them to end. */
  public static void interrupt(ExecutorService pool) {
    pool.shutdownNow();
    finish(pool);
  }

  private static void died(Thread thread, Throwable error) {
    DEATHS.incrementAndGet();
    LoggerFactory.getLogger(Threads.class)
        .error(
            "The thread {} died. Restart pgbell, and please report this.", thread.getName(), error);
  }
}
