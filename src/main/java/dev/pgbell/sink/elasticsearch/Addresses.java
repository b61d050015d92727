package dev.pgbell.sink.elasticsearch;

import static java.util.Objects.requireNonNullElse;

import dev.pgbell.spi.Address;
import tools.jackson.core.io.JsonStringEncoder;

/** Addresses as Elasticsearch takes them. */
final class Addresses {

  private Addresses() {}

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
