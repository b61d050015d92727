package dev.pgbell.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A network between a client and a real server, which a test can break. Listens on loopback. */
public final class TcpProxy implements AutoCloseable {
  private enum State {
    HEALTHY,
    CUT,
    SILENT
  }

  private final String targetHost;
  private final int targetPort;
  private final ServerSocket listener =
      Unchecked.get(() -> new ServerSocket(0, 100, InetAddress.getLoopbackAddress()));
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Set<Link> links = ConcurrentHashMap.newKeySet();
  private State state = State.HEALTHY;
  private volatile Duration delay = Duration.ZERO;

  public TcpProxy(String targetHost, int targetPort) {
    this.targetHost = targetHost;
    this.targetPort = targetPort;
    threads.execute(this::acceptAll);
  }

  public int port() {
    return listener.getLocalPort();
  }

  public int openConnections() {
    return links.size();
  }

  /** Closes every connection, and each new one, until {@link #heal}. */
  public synchronized void cut() {
    state = State.CUT;
    links.forEach(Link::close);
  }

  /** Passes nothing on, not even a close, on open and new connections until {@link #heal}. */
  public synchronized void silence() {
    state = State.SILENT;
    silenceOpenConnections();
  }

  /** As a firewall that forgot them: open connections go silent, and new ones work. */
  public synchronized void silenceOpenConnections() {
    links.forEach(link -> link.setSilent(true));
  }

  /** Holds back each piece of data this long, in both directions. */
  public void delay(Duration each) {
    delay = each;
  }

  /** Ends every fault. Data that silence held back is delivered. */
  public synchronized void heal() {
    state = State.HEALTHY;
    delay = Duration.ZERO;
    links.forEach(link -> link.setSilent(false));
  }

  @Override
  public void close() {
    Unchecked.run(listener::close);
    cut();
    threads.shutdownNow();
  }

  private void acceptAll() {
    while (!listener.isClosed()) {
      try {
        admit(new Link(listener.accept()));
      } catch (IOException e) {
        // The listener was closed, which ends the loop.
      }
    }
  }

  private synchronized void admit(Link link) {
    if (state == State.CUT) {
      link.close();
      return;
    }
    link.setSilent(state == State.SILENT);
    links.add(link);
    threads.execute(link::connect);
  }

  /** One client's connection, and its continuation to the server. */
  private final class Link {
    private final Socket client;
    private final Socket server = new Socket();
    private boolean silent;

    Link(Socket client) {
      this.client = client;
    }

    void connect() {
      try {
        server.connect(new InetSocketAddress(targetHost, targetPort));
        server.setTcpNoDelay(true);
        client.setTcpNoDelay(true);
        threads.execute(() -> pump(server, client));
        pump(client, server);
      } catch (IOException serverIsDown) {
        close();
      }
    }

    synchronized void setSilent(boolean silent) {
      this.silent = silent;
      notifyAll();
    }

    void close() {
      links.remove(this);
      Unchecked.run(client::close);
      Unchecked.run(server::close);
      setSilent(false);
    }

    private void pump(Socket from, Socket to) {
      byte[] buffer = new byte[64 * 1024];
      try {
        for (int length = read(from, buffer); length >= 0; length = read(from, buffer)) {
          Thread.sleep(delay);
          to.getOutputStream().write(buffer, 0, length);
        }
      } catch (IOException | InterruptedException e) {
        // An end or the proxy has gone, and the link goes with it.
      } finally {
        close();
      }
    }

    /** Neither data nor the end of the stream is reported while the link is silent. */
    private int read(Socket from, byte[] buffer) throws IOException, InterruptedException {
      try {
        return from.getInputStream().read(buffer);
      } finally {
        awaitVoice();
      }
    }

    private synchronized void awaitVoice() throws InterruptedException {
      while (silent) {
        wait();
      }
    }
  }
}
