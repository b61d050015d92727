package dev.pgbell.benchmark;

import dev.pgbell.testing.Unchecked;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * A distant server: every byte of a reply arrives later by the same time. The harness's proxy
 * pauses for each piece of data instead, which would limit bandwidth too.
 */
final class DelayLine implements AutoCloseable {
  private final URI target;
  private final ServerSocket listener =
      Unchecked.get(() -> new ServerSocket(0, 100, InetAddress.getLoopbackAddress()));
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private volatile Duration delay = Duration.ZERO;

  DelayLine(URI target) {
    this.target = target;
    threads.execute(() -> untilClosed(this::accept));
  }

  URI url() {
    return URI.create("http://127.0.0.1:" + listener.getLocalPort());
  }

  void delay(Duration roundTrip) {
    delay = roundTrip;
  }

  private void accept() throws IOException {
    while (true) {
      Socket client = listener.accept();
      Socket server = new Socket(target.getHost(), target.getPort());
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
      threads.execute(() -> untilClosed(() -> forward(client, server)));
      threads.execute(() -> untilClosed(() -> forwardLate(server, client)));
    }
  }

  private static void forward(Socket from, Socket to) throws IOException {
    try (to) {
      from.getInputStream().transferTo(to.getOutputStream());
    }
  }

  private void forwardLate(Socket from, Socket to) throws IOException {
    ScheduledExecutorService later = Executors.newSingleThreadScheduledExecutor();
    try (to) {
      byte[] buffer = new byte[1 << 16];
      for (int length; (length = from.getInputStream().read(buffer)) >= 0; ) {
        byte[] piece = Arrays.copyOf(buffer, length);
        var _ =
            later.schedule(
                () -> untilClosed(() -> to.getOutputStream().write(piece)),
                delay.toNanos(),
                TimeUnit.NANOSECONDS);
      }
    } finally {
      later.shutdownNow();
    }
  }

  private static void untilClosed(Unchecked.Step step) {
    try {
      step.run();
    } catch (Exception closed) {
      // Either end has gone, and the other follows.
    }
  }

  @Override
  public void close() {
    Unchecked.run(listener::close);
    threads.shutdownNow();
  }
}
