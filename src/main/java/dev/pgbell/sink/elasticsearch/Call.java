package dev.pgbell.sink.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import tools.jackson.databind.JsonNode;

/**
 * One request to the cluster.
 *
 * @param target the path and the query, already encoded
 * @param patience how long the cluster may stay silent
 */
@SuppressWarnings("ArrayRecordComponent") // The bytes pass through uncopied.
record Call(String method, String target, byte[] body, Duration patience) {
  /** How long the cluster should wait for shards or a master: it must answer before we give up. */
  static final String SERVER_TIMEOUT = "20s";

  private static final Duration PATIENCE = Duration.ofSeconds(30);

  static Call of(String method, String target) {
    return of(method, target, new byte[0]);
  }

  static Call of(String method, String target, JsonNode body) {
    return of(method, target, body.toString().getBytes(UTF_8));
  }

  static Call of(String method, String target, byte[] body) {
    return new Call(method, target, body, PATIENCE);
  }

  Call waiting(Duration longer) {
    return new Call(method, target, body, longer);
  }
}
