package dev.pgbell.sink.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.pgbell.spi.Address;
import dev.pgbell.spi.Sink;

/** Addresses as Elasticsearch takes them. */
final class Addresses {
  private static final int MAX_BYTES_PER_CHAR = 3;

  private Addresses() {}

  /** No document can have any other id, and naming one fails the whole request. */
  static boolean isValidId(String id) {
    return !id.isEmpty()
        && (id.length() <= Sink.MAX_ID_BYTES / MAX_BYTES_PER_CHAR
            || id.getBytes(UTF_8).length <= Sink.MAX_ID_BYTES);
  }

  /** To Elasticsearch, an empty routing value is the same as none. */
  static String routingOf(Address address) {
    return requireNonNullElse(address.routing(), "");
  }

  /** Appends the members of a JSON object that names the address. */
  static void append(Address address, StringBuilder json) {
    JsonStringEncoder.getInstance().quoteAsString(address.id(), json.append("\"_id\":\""));
    String routing = routingOf(address);
    if (!routing.isEmpty()) {
      JsonStringEncoder.getInstance().quoteAsString(routing, json.append("\",\"routing\":\""));
    }
    json.append('"');
  }
}
