package dev.pgbell.sink.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgbell.document.Ids;
import dev.pgbell.spi.Address;
import dev.pgbell.spi.SinkException;
import dev.pgbell.spi.StoredDocument;
import dev.pgbell.support.Json;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.JsonNode;

/** Reads documents by address, as they are now and whether or not the index was refreshed. */
final class MultiGet {
  private record Found(String routing, StoredDocument document) {}

  private MultiGet() {}

  static Map<Address, StoredDocument> fetch(
      Cluster cluster, String index, List<Address> addresses) {
    List<Address> valid = addresses.stream().filter(address -> Ids.isUsable(address.id())).toList();
    if (valid.isEmpty()) {
      return Map.of();
    }
    // With a filter_path the server would parse each source and write it anew, losing digits.
    Reply reply = cluster.send(Call.of("POST", "/" + index + "/_mget", body(valid)));
    List<Optional<Found>> found = reply.items("docs", valid.size(), parser -> read(parser, reply));
    Map<Address, StoredDocument> documents = new HashMap<>();
    for (int i = 0; i < valid.size(); i++) {
      Address address = valid.get(i);
      // A shard hands over the document with that id, whichever routing value led it there.
      found
          .get(i)
          .filter(hit -> hit.routing().equals(Addresses.routingOf(address)))
          .ifPresent(hit -> documents.put(address, hit.document()));
    }
    return Collections.unmodifiableMap(documents);
  }

  private static byte[] body(List<Address> addresses) {
    StringBuilder json = new StringBuilder("{\"docs\":[");
    for (Address address : addresses) {
      Addresses.append(address, json.append('{'));
      json.append("},");
    }
    json.setLength(json.length() - 1);
    return json.append("]}").toString().getBytes(UTF_8);
  }

  private static Optional<Found> read(JsonParser parser, Reply reply) {
    boolean found = false;
    long version = 0;
    String routing = "";
    byte[] source = null;
    for (String name; (name = parser.nextName()) != null; ) {
      parser.nextToken();
      switch (name) {
        case "found" -> found = parser.getBooleanValue();
        case "_version" -> version = parser.getLongValue();
        case "_routing" -> routing = parser.getString();
        case "_source" -> source = reply.rawObject(parser);
        case "error" -> throw failure(Json.MAPPER.readTree(parser));
        default -> parser.skipChildren();
      }
    }
    if (!found) {
      return Optional.empty();
    }
    if (source == null) {
      throw Failures.refused(
          "The index keeps no _source, so it cannot be compared. Enable _source in the index template, and rebuild.");
    }
    return Optional.of(new Found(routing, new StoredDocument(version, source)));
  }

  /** These errors come without a status. */
  private static SinkException failure(JsonNode error) {
    int status =
        switch (error.path("type").asString()) {
          case "security_exception" -> 403;
          case "routing_missing_exception" -> 400;
          default -> 503;
        };
    return Failures.of(new ServerError(status, error));
  }
}
