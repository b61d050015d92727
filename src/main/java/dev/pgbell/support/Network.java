package dev.pgbell.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import javax.net.ssl.SSLException;

/** URLs, and words for network failures. */
public final class Network {
  private Network() {}

  public static String reasonOf(IOException failure) {
    if (failure instanceof UnknownHostException) {
      return "the host name is not known";
    }
    String message = requireNonNullElse(failure.getMessage(), "the connection was closed");
    return failure instanceof SSLException ? "TLS failed (" + message + ")" : message;
  }

  /** Makes a user's text safe in the path or the query of a URL. */
  public static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20").replace("*", "%2A");
  }
}
