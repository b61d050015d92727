package dev.pgbell.support;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.UnknownHostException;
import javax.net.ssl.SSLException;

/** Words for network failures. */
public final class Network {
  private Network() {}

  public static String reasonOf(IOException failure) {
    if (failure instanceof UnknownHostException) {
      return "the host name is not known";
    }
    String message = requireNonNullElse(failure.getMessage(), "the connection was closed");
    return failure instanceof SSLException ? "TLS failed (" + message + ")" : message;
  }
}
