package dev.pgbell.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgbell.testing.HttpProxy.Request;
import dev.pgbell.testing.Search.Response;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/** One interference of an {@link HttpProxy}, and what it has caught. */
public final class Fault {
  sealed interface Effect {}

  record Hold() implements Effect {}

  record LoseReply() implements Effect {}

  record Refuse(int status) implements Effect {}

  private final Predicate<Request> match;
  private final int limit;
  private final Effect effect;
  private final List<Request> caught = new CopyOnWriteArrayList<>();
  private final List<Response> replies = new CopyOnWriteArrayList<>();
  private final AtomicInteger finished = new AtomicInteger();
  private final CountDownLatch released = new CountDownLatch(1);

  Fault(Predicate<Request> match, int limit, Effect effect) {
    this.match = match;
    this.limit = limit;
    this.effect = effect;
  }

  public List<Request> caught() {
    return List.copyOf(caught);
  }

  /** Waits until a request has been caught, and returns the first. */
  public Request awaitRequest() {
    Waiting.await().alias("a request for the proxy to catch").until(() -> !caught.isEmpty());
    return caught.get(0);
  }

  /**
   * Ends the fault, lets held requests go, and returns what the server answered to those caught.
   */
  public List<Response> release() {
    synchronized (this) {
      released.countDown();
    }
    Waiting.await().until(() -> finished.get() == caught.size());
    return List.copyOf(replies);
  }

  Effect effect() {
    return effect;
  }

  synchronized boolean claim(Request request) {
    return released.getCount() > 0
        && caught.size() < limit
        && match.test(request)
        && caught.add(request);
  }

  void awaitRelease() throws InterruptedException {
    released.await();
  }

  HttpResponse<byte[]> record(HttpResponse<byte[]> reply) {
    replies.add(new Response(reply.statusCode(), new String(reply.body(), UTF_8)));
    return reply;
  }

  void finishOne() {
    finished.incrementAndGet();
  }
}
