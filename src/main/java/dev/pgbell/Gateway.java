package dev.pgbell;

import dev.pgbell.deliver.Dispatcher;
import dev.pgbell.maintain.Maintainer;

/** A running gateway. Closing it finishes the batches in hand. */
public final class Gateway implements AutoCloseable {
  private final Maintainer maintainer;
  private final Dispatcher dispatcher;

  Gateway(Maintainer maintainer, Dispatcher dispatcher) {
    this.maintainer = maintainer;
    this.dispatcher = dispatcher;
    maintainer.start();
  }

  @Override
  public void close() {
    maintainer.close();
    dispatcher.close();
  }
}
