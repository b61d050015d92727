package dev.pgbell.web;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.pgbell.Gateway;
import dev.pgbell.Operations;
import dev.pgbell.config.HttpConfig;
import dev.pgbell.deliver.Delivery;
import dev.pgbell.report.Status;
import dev.pgbell.spi.PgbellException;
import dev.pgbell.support.Network;
import dev.pgbell.support.Threads;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves the status page, /health, /live and /metrics. It is up before the gateway has started. */
public final class StatusServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(StatusServer.class);
  private static final int THREADS = 32;
  private static final int PARKED_SHOWN = 5;

  /** One attempt to start a gateway that reports its deliveries. */
  @FunctionalInterface
  public interface Starter {
    Gateway start(Consumer<Delivery> onDelivery) throws InterruptedException;
  }

  private final HttpConfig config;
  private final HttpServer server;
  private final ExecutorService threads = Threads.pool("http", THREADS);
  private final Metrics metrics = new Metrics();
  private final History history = new History();
  private final Liveness liveness = new Liveness();
  private final Monitor monitor =
      new Monitor(reading -> history.add(reading, System.currentTimeMillis(), metrics::sent));

  public StatusServer(HttpConfig config) {
    this.config = config;
    try {
      server = HttpServer.create(new InetSocketAddress(config.host(), config.port()), 256);
    } catch (IOException e) {
      throw new PgbellException(
          "Cannot listen on "
              + config
              + ": "
              + Network.reasonOf(e)
              + ". Give \"http\" a free port on an address of this machine.",
          e);
    }
    server.setExecutor(threads);
    server.createContext("/", this::handle);
    server.start();
    LOG.info("The status page is at http://{}/", config);
  }

  /** Starts the gateway and shows its status from then on, or else shows why it did not start. */
  public Gateway watch(Operations pgbell, Starter starter) throws InterruptedException {
    try {
      Gateway gateway = starter.start(metrics::record);
      monitor.start(() -> read(pgbell, gateway.status()));
      return gateway;
    } catch (RuntimeException e) {
      monitor.cannotStart(PgbellException.describe(e));
      throw e;
    }
  }

  private static Reading read(Operations pgbell, Status status) {
    boolean anyParked =
        status.indexes().stream()
            .flatMap(index -> index.generations().stream())
            .anyMatch(part -> part.parked() > 0);
    return new Reading(
        status,
        anyParked ? pgbell.parked(null, PARKED_SHOWN) : List.of(),
        System.currentTimeMillis(),
        null);
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Reply reply =
          Set.of("GET", "HEAD").contains(exchange.getRequestMethod())
              ? answer(exchange.getRequestURI().getPath())
              : Reply.text(405, "This server only reads.");
      reply.send(exchange);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Reply answer(String path) throws InterruptedException {
    return switch (path) {
      case "/" -> Reply.asset("index.html", "text/html");
      case "/status.css" -> Reply.asset("status.css", "text/css");
      case "/status.js", "/charts.js", "/text.js" ->
          Reply.asset(path.substring(1), "text/javascript");
      case "/bell.svg" -> Reply.asset("bell.svg", "image/svg+xml");
      case "/page.json" -> page(read());
      case "/health" -> health(verdict(read()));
      case "/metrics" -> metrics(read());
      case "/live" ->
          liveness.fault().map(fault -> Reply.text(503, fault)).orElse(Reply.text(200, "Alive."));
      default -> Reply.text(404, "There is nothing here. See /, /health, /live and /metrics.");
    };
  }

  private Reading read() throws InterruptedException {
    Reading reading = monitor.read();
    return liveness.fault().map(reading::outdatedBy).orElse(reading);
  }

  private Verdict verdict(Reading reading) {
    return Verdict.of(reading, config.maxLag());
  }

  private Reply page(Reading reading) {
    return Reply.json(
        200,
        Map.of(
            "now",
            System.currentTimeMillis(),
            "verdict",
            verdict(reading),
            "reading",
            reading,
            "history",
            history.byIndex()));
  }

  private static Reply health(Verdict verdict) {
    return Reply.json(verdict.healthy() ? 200 : 503, verdict);
  }

  private Reply metrics(Reading reading) {
    return new Reply(200, "text/plain; version=0.0.4", metrics.scrape(reading, verdict(reading)));
  }

  @Override
  public void close() {
    server.stop(0);
    Threads.interrupt(threads);
    monitor.close();
  }
}
