package dev.pgbell.sink.elasticsearch;

import static java.util.Objects.requireNonNullElse;

import dev.pgbell.config.SearchConfig;
import dev.pgbell.support.Deadline;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.http.HttpEntity;
import org.apache.http.client.config.RequestConfig;
import org.apache.http.entity.ContentType;
import org.apache.http.nio.entity.NByteArrayEntity;
import org.apache.http.util.EntityUtils;
import org.elasticsearch.client.Cancellable;
import org.elasticsearch.client.HeapBufferedAsyncResponseConsumer;
import org.elasticsearch.client.Request;
import org.elasticsearch.client.RequestOptions;
import org.elasticsearch.client.Response;
import org.elasticsearch.client.ResponseException;
import org.elasticsearch.client.ResponseListener;
import org.elasticsearch.client.RestClient;
import org.jspecify.annotations.Nullable;

/** One URL of the cluster. It sends each request once, and connects when first asked to. */
final class Node implements AutoCloseable {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
  private static final ContentType JSON = ContentType.create("application/json");

  private final URI url;
  private final SearchConfig config;
  private final @Nullable RestClient borrowed;
  private @Nullable RestClient client;
  private boolean closed;

  /** The application's client stands for all its nodes. */
  Node(URI url, SearchConfig config, @Nullable RestClient borrowed) {
    this.borrowed = borrowed;
    this.url = url;
    this.config = config;
  }

  URI urlOf(Call call) {
    return URI.create(url + call.target());
  }

  Reply send(Call call, Map<String, String> headers, Deadline deadline) {
    Answer answer = new Answer();
    Cancellable inFlight = client().performRequestAsync(request(call, headers, answer), answer);
    try {
      Response response = answer.response.get(deadline.remaining().toNanos(), TimeUnit.NANOSECONDS);
      if (answer.attempts.get() > 1 && call.target().contains("/_bulk")) {
        // The application's client tried another node, and the first request may yet be carried
        // out.
        throw Failures.of(new TimeoutException(), config);
      }
      HttpEntity body = response.getEntity();
      return new Reply(
          response.getStatusLine().getStatusCode(),
          body == null ? new byte[0] : EntityUtils.toByteArray(body));
    } catch (ExecutionException e) {
      throw Failures.of(requireNonNullElse(e.getCause(), e), config);
    } catch (TimeoutException | IOException e) {
      inFlight.cancel();
      throw Failures.of(e, config);
    } catch (InterruptedException e) {
      inFlight.cancel();
      Thread.currentThread().interrupt();
      throw Failures.interrupted(e);
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    try {
      if (client != null) {
        client.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Request request(Call call, Map<String, String> headers, Answer answer) {
    RequestOptions.Builder options = RequestOptions.DEFAULT.toBuilder();
    headers.forEach(options::addHeader);
    options.setHttpAsyncResponseConsumerFactory(() -> {
      answer.attempts.incrementAndGet();
      return new HeapBufferedAsyncResponseConsumer(Integer.MAX_VALUE);
    });
    if (borrowed == null) {
      options.setRequestConfig(
          RequestConfig.custom()
              .setConnectTimeout((int) CONNECT_TIMEOUT.toMillis())
              .setSocketTimeout((int) call.patience().toMillis())
              .setAuthenticationEnabled(false)
              // A redirect would take the credentials to wherever it points.
              .setRedirectsEnabled(false)
              // The path must arrive as it was signed.
              .setNormalizeUri(false)
              .build());
    }
    Request request = new Request(call.method(), url.getRawPath() + call.target());
    request.setOptions(options);
    if (call.body().length > 0) {
      request.setEntity(new NByteArrayEntity(call.body(), JSON));
    }
    return request;
  }

  private synchronized RestClient client() {
    if (closed) {
      throw Failures.unavailable("The connection to Elasticsearch has been closed.");
    }
    if (borrowed != null) {
      return borrowed;
    }
    // A client stops for good when an error, such as a lack of memory, ends one of its threads.
    if (client == null || !client.isRunning()) {
      client = Clients.open(url, config.caFile());
    }
    return client;
  }

  /** Takes a response of any status as an answer. */
  private static final class Answer implements ResponseListener {
    final AtomicInteger attempts = new AtomicInteger();
    final CompletableFuture<Response> response = new CompletableFuture<>();

    @Override
    public void onSuccess(Response success) {
      response.complete(success);
    }

    @Override
    public void onFailure(Exception failure) {
      if (failure instanceof ResponseException answered) {
        response.complete(answered.getResponse());
      } else {
        response.completeExceptionally(failure);
      }
    }
  }
}
