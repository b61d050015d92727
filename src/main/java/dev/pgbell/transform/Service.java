package dev.pgbell.transform;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgbell.spi.PgbellException;
import dev.pgbell.support.Json;
import dev.pgbell.support.Lists;
import dev.pgbell.support.Network;
import dev.pgbell.support.Threads;
import dev.pgbell.support.Words;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.apache.http.client.config.RequestConfig;
import org.apache.http.client.methods.CloseableHttpResponse;
import org.apache.http.client.methods.HttpGet;
import org.apache.http.impl.client.CloseableHttpClient;
import org.apache.http.impl.client.HttpClients;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;

/** An HTTP service that answers for one key at a time. Messages show its host alone. */
final class Service implements AutoCloseable {
  /** A batch takes only some of the connections, so that a load holds up no fresh change. */
  private static final int REQUESTS_PER_BATCH = 8;

  private static final int CONNECTIONS = 32;
  private static final int MAX_ANSWER_BYTES = 1 << 20;
  private static final byte[] NULL = "null".getBytes(UTF_8);

  /**
   * @param refusal why the key is at fault
   */
  @SuppressWarnings("ArrayRecordComponent") // Bytes, since each document needs its own tree.
  record Answer(byte[] json, @Nullable String refusal) {}

  private final String url;
  private final String host;
  private final Map<String, String> headers;
  private final Duration timeout;
  private final ExecutorService threads = Threads.pool("lookup", CONNECTIONS);
  private final CloseableHttpClient http;

  Service(String url, Map<String, String> headers, Duration timeout) {
    this.url = url;
    this.host = URI.create(url.replace("{key}", "key")).getRawAuthority();
    this.headers = headers;
    this.timeout = timeout;
    this.http =
        HttpClients.custom()
            .setMaxConnPerRoute(CONNECTIONS)
            .setMaxConnTotal(CONNECTIONS)
            .setDefaultRequestConfig(RequestConfig.custom().setNormalizeUri(false).build())
            .setUserAgent("pgbell")
            .disableCookieManagement()
            // A redirect would take the headers to wherever it points.
            .disableRedirectHandling()
            .build();
  }

  /** Passes on each answer as it comes, on the calling thread. */
  void ask(List<String> keys, BiConsumer<String, Answer> answers) throws InterruptedException {
    for (List<String> wave : Lists.chunks(keys, REQUESTS_PER_BATCH)) {
      List<HttpGet> requests = Lists.map(wave, this::request);
      try {
        List<Future<Answer>> replies =
            threads.invokeAll(
                Lists.<HttpGet, Callable<Answer>>map(requests, request -> () -> send(request)),
                timeout.toNanos(),
                TimeUnit.NANOSECONDS);
        for (int i = 0; i < wave.size(); i++) {
          answers.accept(wave.get(i), replies.get(i).get());
        }
      } catch (CancellationException e) {
        throw new PgbellException(
            host + " did not answer in " + Words.duration(timeout) + ". Check its load.", true);
      } catch (ExecutionException e) {
        throw e.getCause() instanceof PgbellException known
            ? known
            : new PgbellException(
                "Cannot ask "
                    + host
                    + (e.getCause() instanceof IOException io ? ": " + Network.reasonOf(io) : "")
                    + ". Check the URL, and that it is running.",
                true);
      } finally {
        requests.forEach(HttpGet::abort);
      }
    }
  }

  private HttpGet request(String key) {
    HttpGet request = new HttpGet(url.replace("{key}", Network.encode(key)));
    request.setHeader("Accept", "application/json");
    headers.forEach(request::setHeader);
    return request;
  }

  private Answer send(HttpGet request) throws IOException {
    if (request.getURI().getRawPath().matches(".*/\\.\\.?(/.*)?")) {
      return new Answer(NULL, "A key of dots would ask for another path.");
    }
    try (CloseableHttpResponse response = http.execute(request)) {
      int status = response.getStatusLine().getStatusCode();
      byte[] body =
          response.getEntity() == null
              ? NULL
              : response.getEntity().getContent().readNBytes(MAX_ANSWER_BYTES + 1);
      return switch (status) {
        case 200 -> answer(body);
        case 204, 404, 410 -> new Answer(NULL, null);
        case 400, 414, 422 -> new Answer(NULL, host + " answered " + status + " to its key.");
        default -> {
          boolean mayPass = status >= 500 || status == 408 || status == 429;
          throw new PgbellException(
              host
                  + " answered "
                  + status
                  + (mayPass
                      ? ". If this lasts, check its log."
                      : ". Check \"url\" and \"headers\"."),
              mayPass);
        }
      };
    }
  }

  private Answer answer(byte[] body) {
    if (body.length > MAX_ANSWER_BYTES) {
      return new Answer(NULL, "The answer to its key is larger than 1 MB.");
    }
    try {
      Json.MAPPER
          .readerFor(JsonNode.class)
          .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .readValue(body);
      return new Answer(body, null);
    } catch (JacksonException e) {
      throw new PgbellException("The answer of " + host + " is not JSON. Check \"url\".", false);
    }
  }

  @Override
  public void close() throws IOException {
    http.close();
    Threads.interrupt(threads);
  }
}
