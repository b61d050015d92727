package dev.pgbell.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import dev.pgbell.support.Json;
import dev.pgbell.support.Release;
import java.io.IOException;

/** An HTTP response. */
record Reply(int status, String type, String body) {
  /** Nothing from elsewhere, and no script but the page's own. */
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self'; base-uri 'none'; form-action 'none'";

  static Reply text(int status, String line) {
    return new Reply(status, "text/plain", line + "\n");
  }

  static Reply json(int status, Object value) {
    return new Reply(status, "application/json", Json.write(value));
  }

  static Reply asset(String name, String type) {
    return new Reply(200, type, Release.text("dev/pgbell/web/" + name));
  }

  void send(HttpExchange exchange) throws IOException {
    Headers headers = exchange.getResponseHeaders();
    headers.set("Content-Type", type + "; charset=utf-8");
    headers.set("Content-Security-Policy", POLICY);
    headers.set("X-Content-Type-Options", "nosniff");
    headers.set("Cache-Control", "no-store");
    headers.set("Allow", "GET, HEAD");
    if (exchange.getRequestMethod().equals("HEAD")) {
      exchange.sendResponseHeaders(status, -1);
    } else {
      byte[] bytes = body.getBytes(UTF_8);
      exchange.sendResponseHeaders(status, bytes.length);
      exchange.getResponseBody().write(bytes);
    }
  }
}
