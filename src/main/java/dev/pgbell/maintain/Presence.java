package dev.pgbell.maintain;

import dev.pgbell.postgres.Database;
import dev.pgbell.postgres.DatabaseException;
import dev.pgbell.postgres.Session;
import dev.pgbell.store.Gateways;
import dev.pgbell.support.Release;
import dev.pgbell.support.Signal;
import dev.pgbell.support.Threads;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps this gateway on the list of those that are alive, until it is closed. */
public final class Presence implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Presence.class);

  private final Database database;
  private final UUID id = UUID.randomUUID();
  private final Signal closed = new Signal();
  private final ExecutorService thread = Threads.pool("presence", 1);

  public Presence(Database database) {
    this.database = database;
    thread.execute(this::run);
  }

  private void run() {
    String host = hostName();
    try {
      do {
        attempt(session ->
            Gateways.announce(session, id, host, ProcessHandle.current().pid(), Release.version()));
      } while (!closed.await(Gateways.HEARTBEAT));
      attempt(session -> Gateways.leave(session, id));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Delivery says it when the database is away. */
  private void attempt(Function<Session, Integer> statement) {
    try {
      database.ask(statement);
    } catch (DatabaseException e) {
      LOG.debug("The list of gateways was not updated", e);
    }
  }

  private static String hostName() {
    try {
      return InetAddress.getLocalHost().getHostName();
    } catch (UnknownHostException e) {
      return System.getenv().getOrDefault("HOSTNAME", "unknown");
    }
  }

  @Override
  public void close() {
    closed.raise();
    Threads.finishSoon(thread);
  }
}
