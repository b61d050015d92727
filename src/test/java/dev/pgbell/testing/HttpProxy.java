package dev.pgbell.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.zip.GZIPInputStream;

/**
 * Stands in front of the real search server, records each request, and interferes with chosen ones.
 *
 * <pre>
 * Fault late = proxy.holdNext(bulkWith("\"price\":20"));
 * late.awaitRequest();
 * late.release();
 * </pre>
 */
public final class HttpProxy implements AutoCloseable {
  /** Headers that describe one connection, and that the next sets for itself. */
  private static final Set<String> HOP_HEADERS =
      Set.of("connection", "content-length", "expect", "host", "transfer-encoding", "upgrade");

  static {
    // Without it each reply waits 40 ms for an acknowledgement.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  private final URI target;
  private final HttpServer server =
      Unchecked.get(
          () -> HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 100));
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Request> requests = new CopyOnWriteArrayList<>();
  private final List<Fault> faults = new CopyOnWriteArrayList<>();

  /** A request as it arrived. The path includes the query, and the body is decompressed. */
  public record Request(
      String method, String path, Map<String, List<String>> headers, String body) {
    public boolean isBulk() {
      return path.contains("/_bulk");
    }
  }

  public HttpProxy(URI target) {
    this.target = target;
    server.createContext("/", this::handle);
    server.setExecutor(threads);
    server.start();
  }

  /** Matches a bulk request whose body contains the text. */
  public static Predicate<Request> bulkWith(String text) {
    return request -> request.isBulk() && request.body().contains(text);
  }

  public URI url() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
  }

  /** Every request so far, in the order of arrival. */
  public List<Request> requests() {
    return List.copyOf(requests);
  }

  /** Keeps a long run from filling the memory. */
  public void forgetRequests() {
    requests.clear();
  }

  /** Keeps the next match from the server until {@link Fault#release}, even if its sender dies. */
  public Fault holdNext(Predicate<Request> match) {
    return add(new Fault(match, 1, new Fault.Hold()));
  }

  public Fault holdEvery(Predicate<Request> match) {
    return add(new Fault(match, Integer.MAX_VALUE, new Fault.Hold()));
  }

  /** The server carries the next match out, but its sender sees only a closed connection. */
  public Fault loseNextReply(Predicate<Request> match) {
    return add(new Fault(match, 1, new Fault.LoseReply()));
  }

  /** Refuses the next match with this status. The server never sees it. */
  public Fault refuseNext(Predicate<Request> match, int status) {
    return add(new Fault(match, 1, new Fault.Refuse(status)));
  }

  /** Refuses each match until {@link Fault#release}. */
  public Fault refuseEvery(Predicate<Request> match, int status) {
    return add(new Fault(match, Integer.MAX_VALUE, new Fault.Refuse(status)));
  }

  @Override
  public void close() {
    threads.shutdownNow();
    server.stop(0);
  }

  private Fault add(Fault fault) {
    faults.add(fault);
    return fault;
  }

  /** An exchange that is closed before it has been answered drops its connection. */
  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] body = exchange.getRequestBody().readAllBytes();
      Request request = describe(exchange, body);
      requests.add(request);
      for (Fault fault : faults) {
        if (fault.claim(request)) {
          interfere(fault, exchange, body);
          return;
        }
      }
      reply(exchange, forward(exchange, body));
    } catch (InterruptedException proxyClosed) {
      Thread.currentThread().interrupt();
    }
  }

  private void interfere(Fault fault, HttpExchange exchange, byte[] body)
      throws IOException, InterruptedException {
    try {
      if (fault.effect() instanceof Fault.Refuse refuse) {
        Map<String, String> error =
            Map.of("type", "proxy_exception", "reason", "refused by the test's proxy");
        exchange.getResponseHeaders().add("Content-Type", "application/json");
        exchange.getResponseHeaders().add("X-Elastic-Product", "Elasticsearch");
        send(
            exchange,
            refuse.status(),
            Json.write(Map.of("error", error, "status", refuse.status())).getBytes(UTF_8));
      } else if (fault.effect() instanceof Fault.Hold) {
        fault.awaitRelease();
        reply(exchange, fault.record(forward(exchange, body)));
      } else {
        fault.record(forward(exchange, body));
      }
    } finally {
      fault.finishOne();
    }
  }

  private static Request describe(HttpExchange exchange, byte[] body) throws IOException {
    boolean zipped =
        body.length > 0 && "gzip".equals(exchange.getRequestHeaders().getFirst("Content-Encoding"));
    byte[] plain =
        zipped ? new GZIPInputStream(new ByteArrayInputStream(body)).readAllBytes() : body;
    return new Request(
        exchange.getRequestMethod(),
        exchange.getRequestURI().toString(),
        exchange.getRequestHeaders(),
        new String(plain, UTF_8));
  }

  private HttpResponse<byte[]> forward(HttpExchange exchange, byte[] body)
      throws IOException, InterruptedException {
    URI asked = exchange.getRequestURI();
    String query = asked.getRawQuery() == null ? "" : "?" + asked.getRawQuery();
    HttpRequest.Builder request =
        HttpRequest.newBuilder(
                URI.create(
                    target.getScheme()
                        + "://"
                        + target.getRawAuthority()
                        + asked.getRawPath()
                        + query))
            .method(exchange.getRequestMethod(), BodyPublishers.ofByteArray(body));
    copyHeaders(exchange.getRequestHeaders(), request::header);
    return Search.HTTP.send(request.build(), BodyHandlers.ofByteArray());
  }

  private static void reply(HttpExchange exchange, HttpResponse<byte[]> response)
      throws IOException {
    copyHeaders(response.headers().map(), exchange.getResponseHeaders()::add);
    send(exchange, response.statusCode(), response.body());
  }

  private static void send(HttpExchange exchange, int status, byte[] body) throws IOException {
    boolean empty = body.length == 0 || exchange.getRequestMethod().equals("HEAD");
    exchange.sendResponseHeaders(status, empty ? -1 : body.length);
    if (!empty) {
      exchange.getResponseBody().write(body);
    }
  }

  private static void copyHeaders(Map<String, List<String>> from, BiConsumer<String, String> to) {
    from.forEach((name, values) -> {
      if (!HOP_HEADERS.contains(name.toLowerCase(Locale.ROOT))) {
        values.forEach(value -> to.accept(name, value));
      }
    });
  }
}
