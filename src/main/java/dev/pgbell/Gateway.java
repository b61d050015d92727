package dev.pgbell;

import dev.pgbell.capture.Feeds;
import dev.pgbell.deliver.Dispatcher;
import dev.pgbell.maintain.Maintainer;
import dev.pgbell.maintain.Presence;
import dev.pgbell.report.Status;
import java.util.function.Supplier;

/** A running gateway. Closing it finishes the batches in hand. */
public final class Gateway implements AutoCloseable {
  private final Maintainer maintainer;
  private final Dispatcher dispatcher;
  private final Presence presence;
  private final Feeds feeds;
  private final Supplier<Status> status;
  private boolean closed;

  Gateway(
      Maintainer maintainer,
      Dispatcher dispatcher,
      Presence presence,
      Feeds feeds,
      Supplier<Status> status) {
    this.maintainer = maintainer;
    this.dispatcher = dispatcher;
    this.presence = presence;
    this.status = status;
    this.feeds = feeds;
    feeds.start();
    maintainer.start();
  }

  /**
   * Cheaper than {@link Pgbell#status}, since it judges the file as it was planned at the start.
   */
  public Status status() {
    return status.get();
  }

  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    feeds.close();
    maintainer.close();
    dispatcher.close();
    presence.close();
  }
}
