package dev.pgbell.capture;

import dev.pgbell.config.IndexConfig;
import dev.pgbell.config.KafkaConfig;
import dev.pgbell.document.Outlets;
import dev.pgbell.postgres.Database;
import dev.pgbell.postgres.DatabaseException;
import dev.pgbell.spi.PgbellException;
import dev.pgbell.store.FeedProblems;
import dev.pgbell.support.Backoff;
import dev.pgbell.support.Deadline;
import dev.pgbell.support.Threads;
import dev.pgbell.support.Troubles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The polls and Kafka topics of a file. One that fails is reported and retried, and stops no other.
 */
public final class Feeds implements AutoCloseable {

  private final Database database;
  private final List<Feed> feeds = new ArrayList<>();
  private final Troubles troubles = new Troubles();
  private final ExecutorService threads;

  /** {@code prefix} is that of the index names. */
  public Feeds(Database database, Outlets outlets, List<IndexConfig> indexes, String prefix) {
    this.database = database;
    for (IndexConfig index : indexes) {
      FedIndex fed = new FedIndex(index.name(), database, outlets);
      if (index.poll() != null) {
        feeds.add(new Poll(fed, index.poll()));
      }
      if (index.kafka() != null) {
        feeds.add(kafka(fed, index.kafka(), prefix));
      }
    }
    this.threads = Threads.pool("feed", Math.max(1, feeds.size()));
  }

  public void start() {
    for (Feed feed : feeds) {
      try {
        feed.prepare();
      } catch (PgbellException e) {
        report(feed, e);
      }
      threads.execute(() -> keepFollowing(feed));
    }
  }

  /** Waits until what the sources hold now has been staged. Topics need a gateway for that. */
  public void catchUp(Duration timeout) throws InterruptedException {
    Deadline giveUp = Deadline.after(timeout);
    for (Feed feed : feeds) {
      try {
        feed.catchUp(giveUp);
      } catch (PgbellException e) {
        throw new PgbellException(subject(feed) + ": " + e.getMessage(), e);
      }
    }
  }

  public List<String> problems() {
    List<String> problems = new ArrayList<>();
    for (Feed feed : feeds) {
      try {
        feed.check();
      } catch (PgbellException e) {
        problems.add(subject(feed) + ": " + e.getMessage());
      }
    }
    return problems;
  }

  private void keepFollowing(Feed feed) {
    Backoff retries = Backoff.forRetries();
    AtomicBoolean mayBeReported = new AtomicBoolean(true);
    Runnable working =
        () -> {
          if (mayBeReported.getAndSet(false)) {
            retries.reset();
            troubles.clear(subject(feed));
            database.change(session -> FeedProblems.clear(session, feed.index(), feed.name()));
          }
        };
    try {
      while (!threads.isShutdown()) {
        try {
          feed.follow(working);
        } catch (RuntimeException e) {
          mayBeReported.set(true);
          report(feed, e);
          retries.pause();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void report(Feed feed, RuntimeException failure) {
    if (threads.isShutdown()) {
      return;
    }
    String problem = PgbellException.describe(failure);
    troubles.report(subject(feed), problem);
    try {
      database.change(session ->
          FeedProblems.set(
              session,
              feed.index(),
              feed.name(),
              "\"" + feed.name() + "\" is failing. " + problem));
    } catch (DatabaseException away) {
      // It has been logged, and the next attempt records it.
    }
  }

  private static String subject(Feed feed) {
    return feed.index() + " (" + feed.name() + ")";
  }

  private static Feed kafka(FedIndex index, KafkaConfig config, String prefix) {
    try {
      Class.forName(
          "org.apache.kafka.clients.consumer.KafkaConsumer", false, Feeds.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new PgbellException(
          index.name()
              + ": \"kafka\" needs org.apache.kafka:kafka-clients 4.0 or later. Add it to your dependencies.",
          e);
    }
    return new KafkaFeed(index, config, prefix);
  }

  @Override
  public void close() {
    Threads.interrupt(threads);
  }
}
