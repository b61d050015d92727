package dev.pgbell;

import dev.pgbell.maintain.RebuildOptions;
import dev.pgbell.report.Status;
import dev.pgbell.spi.PgbellException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;

/**
 * pgbell inside an application. Methods throw {@link PgbellException} with a message for the user.
 * Those that stage work also deliver it, so they need no running gateway.
 */
public final class Pgbell implements AutoCloseable {
  private final Operations operations;

  Pgbell(Operations operations) {
    this.operations = operations;
  }

  /** Starts from nothing: give it a file, or connections and definitions in code. */
  public static PgbellBuilder builder() {
    return new PgbellBuilder();
  }

  /** Installs the schema and the triggers. It does nothing if they are up to date. */
  public void migrate() throws InterruptedException {
    operations.migrate(List.of());
  }

  /**
   * Starts a gateway, which loads the indexes that do not exist yet and follows changes. The others
   * keep their stored definitions until they are rebuilt.
   */
  public Gateway start() {
    return operations.start(false, delivery -> {});
  }

  /**
   * Waits until everything committed so far is searchable. Returns how many documents are parked.
   */
  public long await(Duration timeout) throws InterruptedException {
    return operations.await(timeout);
  }

  /** How each index stands, from the database alone. */
  public Status status() {
    return operations.status();
  }

  /** Indexes these documents again, and returns when they are searchable. */
  public void resync(String index, Collection<String> ids) throws InterruptedException {
    operations.resync(index, ids.iterator());
  }

  /** Builds a new generation from the configuration, verifies it and swaps it in. */
  public void rebuild(String index) throws InterruptedException {
    operations.rebuild(index, RebuildOptions.DEFAULT, progress -> {});
  }

  /** Compares what is being served with the database, and changes nothing. */
  public Verification verify(String index) throws InterruptedException {
    return Verification.of(operations.verify(index, null, false));
  }

  /** As {@link #verify}, and mends what it finds. */
  public Verification repair(String index) throws InterruptedException {
    return Verification.of(operations.verify(index, null, true));
  }

  /**
   * Takes the indices from the database that this one has moved from. False if nothing has moved.
   */
  public boolean adopt() {
    return operations.adopt();
  }

  /** All that the command line can do. Unlike the methods here, those may change in any release. */
  public Operations operations() {
    return operations;
  }

  /** Stops its gateways, and closes everything but what the application gave it. */
  @Override
  public void close() {
    operations.close();
  }
}
