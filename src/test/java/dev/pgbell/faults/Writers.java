package dev.pgbell.faults;

import dev.pgbell.testing.PostgresAddress;
import dev.pgbell.testing.Session;
import dev.pgbell.testing.Unchecked;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/**
 * The soak's application. Its transactions collide on a few rows, commit out of order and roll
 * back, but cannot deadlock. Each change adds 1 to its row's {@code step}.
 */
final class Writers implements AutoCloseable {
  /** Ids up to this one get most of the writes. */
  static final int HOT_ITEMS = 30;

  /** The others change rarely, so that a lost change stays wrong until the oracle looks. */
  private static final int ITEMS = 1500;

  private static final int BRANDS = 40;
  private static final int VARIANTS = 300;
  private static final int THREADS = 4;

  static final String SCHEMA =
      """
      CREATE TABLE brand (id integer PRIMARY KEY, step integer NOT NULL DEFAULT 0);
      CREATE TABLE item (
        id integer PRIMARY KEY,
        life uuid NOT NULL DEFAULT gen_random_uuid(),
        step integer NOT NULL DEFAULT 0,
        shop text NOT NULL DEFAULT 'shop0',
        listed boolean NOT NULL DEFAULT true,
        brand_id integer NOT NULL DEFAULT 1 REFERENCES brand);
      CREATE TABLE variant (id integer PRIMARY KEY, item_id integer, step integer NOT NULL DEFAULT 0);
      CREATE INDEX ON item (brand_id);
      CREATE INDEX ON variant (item_id);
      INSERT INTO brand SELECT generate_series(1, %1$d);
      INSERT INTO item (id, brand_id) SELECT n, 1 + n %% %1$d FROM generate_series(1, %2$d) n;
      INSERT INTO variant SELECT n, 1 + n / 3 FROM generate_series(1, %3$d) n
      """
          .formatted(BRANDS, ITEMS, VARIANTS);

  final AtomicLong commits = new AtomicLong();
  final AtomicLong excusedFailures = new AtomicLong();

  private final PostgresAddress database;
  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);
  private final ReadWriteLock turn = new ReentrantReadWriteLock(true);
  private final List<RuntimeException> failures = new CopyOnWriteArrayList<>();

  /** Odd while the database is being killed. A connection from an earlier count may be dead. */
  private final AtomicInteger outages = new AtomicInteger();

  private volatile boolean asynchronous;

  Writers(PostgresAddress database, long seed) {
    this.database = database;
    for (int thread = 1; thread <= THREADS; thread++) {
      Random random = new Random(seed + thread);
      threads.execute(() -> keepConnecting(random));
    }
  }

  /** Only during this may a write fail. */
  void duringOutage(Runnable outage) {
    outages.incrementAndGet();
    outage.run();
    outages.incrementAndGet();
  }

  /** Runs the step with no transaction open. */
  void whilePaused(Runnable step) {
    turn.writeLock().lock();
    try {
      step.run();
    } finally {
      turn.writeLock().unlock();
    }
  }

  void commitAsynchronously(boolean on) {
    whilePaused(() -> asynchronous = on);
  }

  List<RuntimeException> failures() {
    return List.copyOf(failures);
  }

  private void keepConnecting(Random random) {
    while (!threads.isShutdown()) {
      int connectedAt = outages.get();
      try (Session session = database.connect().begin()) {
        while (!threads.isShutdown()) {
          transact(session, random);
          pause(random.nextInt(150));
        }
      } catch (RuntimeException e) {
        if (connectedAt % 2 == 1 || connectedAt != outages.get()) {
          excusedFailures.incrementAndGet();
        } else {
          failures.add(e);
        }
        pause(200);
      }
    }
  }

  private void transact(Session session, Random random) {
    turn.readLock().lock();
    try {
      session.execute((asynchronous ? "SET LOCAL synchronous_commit = off;" : "") + change(random));
      if (random.nextInt(4) == 0) {
        pause(random.nextInt(100));
      }
      if (random.nextInt(20) == 0) {
        session.rollback();
      } else {
        session.commit();
        commits.incrementAndGet();
      }
    } finally {
      turn.readLock().unlock();
    }
  }

  private static String change(Random random) {
    int item = 1 + random.nextInt(random.nextInt(3) == 0 ? ITEMS : HOT_ITEMS);
    int brand = 1 + random.nextInt(BRANDS);
    int variant = 1 + random.nextInt(VARIANTS);
    String delete = "DELETE FROM item WHERE id = " + item;
    String insert =
        "INSERT INTO item (id, brand_id) VALUES (%d, %d) ON CONFLICT DO NOTHING"
            .formatted(item, brand);
    return switch (random.nextInt(20)) {
      case 0, 1 -> delete;
      case 2, 3, 4, 5 -> insert;
      case 6 -> delete + ";" + insert;
      case 7, 8 -> update("item", item, ", listed = " + (random.nextInt(3) > 0));
      case 9, 10 -> update("item", item, ", shop = 'shop" + random.nextInt(4) + "'");
      case 11 -> update("item", item, ", brand_id = " + brand);
      case 12 -> update("brand", brand, "");
      case 13 -> update("variant", variant, "");
      case 14, 15 -> update("variant", variant, ", item_id = " + item);
      case 16 ->
          """
          UPDATE item SET step = step + 1
          WHERE id IN (SELECT id FROM item WHERE id BETWEEN %d AND %d FOR UPDATE SKIP LOCKED)\
          """
              .formatted(item, item + 10);
      default -> update("item", item, "");
    };
  }

  private static String update(String table, int id, String more) {
    return "UPDATE %s SET step = step + 1%s WHERE id = %d".formatted(table, more, id);
  }

  static void pause(int millis) {
    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis));
  }

  @Override
  public void close() {
    threads.shutdown();
    Unchecked.run(() -> threads.awaitTermination(1, TimeUnit.MINUTES));
  }
}
