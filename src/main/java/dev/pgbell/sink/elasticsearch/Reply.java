package dev.pgbell.sink.elasticsearch;

import dev.pgbell.support.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** An answer of any status. */
@SuppressWarnings("ArrayRecordComponent") // The bytes pass through uncopied.
record Reply(int status, byte[] body) {
  /** A reply wraps documents that may themselves be as deep as a parser allows. */
  private static final JsonFactory ANY_DEPTH =
      JsonFactory.builder()
          .streamReadConstraints(
              Json.MAPPER
                  .tokenStreamFactory()
                  .streamReadConstraints()
                  .rebuild()
                  .maxNestingDepth(Integer.MAX_VALUE)
                  .build())
          .build();

  /** Reads one object of a list, from its opening brace to its closing one. */
  interface ItemReader<T extends @Nullable Object> {
    T read(JsonParser parser);
  }

  boolean isOk() {
    return status / 100 == 2;
  }

  /** The body of a success. Any other status is thrown. */
  JsonNode json() {
    requireOk();
    JsonNode json = parsed();
    if (!json.isObject()) {
      throw Failures.notASearchServer(null);
    }
    return json;
  }

  /** For work on every copy of a shard. An unassigned replica neither succeeds nor fails. */
  void requireNoFailedShard() {
    JsonNode shards = json().path("_shards");
    if (shards.path("failed").asInt() > 0 || shards.path("successful").asInt() == 0) {
      throw Failures.partial();
    }
  }

  /** Streams through the list under a top-level field, which must have {@code expected} items. */
  <T extends @Nullable Object> List<T> items(String field, int expected, ItemReader<T> reader) {
    requireOk();
    List<T> items = new ArrayList<>(expected);
    try (JsonParser parser = parser()) {
      parser.nextToken();
      readList(parser, field, reader, items);
    } catch (JacksonException e) {
      throw Failures.notASearchServer(e);
    }
    if (items.size() != expected) {
      throw Failures.notASearchServer(null);
    }
    return items;
  }

  /** Reads the object that the parser is at the start of, and keeps the list under one field. */
  static <T extends @Nullable Object> void readList(
      JsonParser parser, String field, ItemReader<T> reader, List<T> items) {
    for (String name; (name = parser.nextName()) != null; ) {
      if (parser.nextToken() == JsonToken.START_ARRAY && name.equals(field)) {
        while (parser.nextToken() == JsonToken.START_OBJECT) {
          items.add(reader.read(parser));
        }
      } else {
        parser.skipChildren();
      }
    }
  }

  JsonParser parser() {
    return ANY_DEPTH.createParser(ObjectReadContext.empty(), body);
  }

  /** The bytes of the object that the parser is at the start of, which it then skips. */
  byte[] rawObject(JsonParser parser) {
    int start = (int) parser.currentTokenLocation().getByteOffset();
    parser.skipChildren();
    return Arrays.copyOfRange(body, start, (int) parser.currentLocation().getByteOffset());
  }

  ServerError error() {
    return new ServerError(status, parsed().path("error"));
  }

  void requireOk() {
    if (!isOk()) {
      throw Failures.of(error());
    }
  }

  private JsonNode parsed() {
    try {
      return Json.parse(body);
    } catch (JacksonException notJson) {
      return MissingNode.getInstance();
    }
  }
}
