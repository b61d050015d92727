package dev.pgbell.sink.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgbell.spi.Write;
import dev.pgbell.support.Lists;
import java.nio.ByteBuffer;
import java.util.List;

/** Encodes writes as the lines of a bulk request. A document is copied once, and never parsed. */
final class BulkBody {
  /**
   * A versioned delete creates a missing index, and {@code require_alias} does not apply to it. It
   * does apply to this update, which then holds back the whole request. The update itself can never
   * succeed, since no shard reaches this term.
   */
  private static final byte[] SENTINEL =
      """
      {"update":{"_id":"pgbell-sentinel","routing":"0","if_seq_no":0,"if_primary_term":9223372036854775807}}
      {"doc":{}}
      """
          .getBytes(UTF_8);

  private BulkBody() {}

  /** Documents beside a delete are no protection, because a pipeline may drop them all. */
  static boolean endsWithSentinel(List<Write> writes) {
    return writes.stream().anyMatch(write -> write.json() == null);
  }

  static byte[] of(List<Write> writes) {
    List<byte[]> actions = Lists.map(writes, BulkBody::action);
    byte[] end = endsWithSentinel(writes) ? SENTINEL : new byte[0];
    long size = end.length;
    for (int i = 0; i < writes.size(); i++) {
      byte[] json = writes.get(i).json();
      size += actions.get(i).length + (json == null ? 0L : json.length + 1L);
    }
    ByteBuffer body = ByteBuffer.allocate(Math.toIntExact(size));
    for (int i = 0; i < writes.size(); i++) {
      body.put(actions.get(i));
      byte[] json = writes.get(i).json();
      if (json != null) {
        putLine(body, json);
      }
    }
    return body.put(end).array();
  }

  private static byte[] action(Write write) {
    StringBuilder line = new StringBuilder(128);
    line.append(write.json() == null ? "{\"delete\":{" : "{\"index\":{");
    Addresses.append(write.address(), line);
    line.append(",\"version\":")
        .append(write.version())
        .append(",\"version_type\":\"external_gte\"}}\n");
    return line.toString().getBytes(UTF_8);
  }

  /** In JSON a raw line break can only be white space, so a space says the same. */
  private static void putLine(ByteBuffer body, byte[] json) {
    int start = body.position();
    body.put(json);
    for (int i = 0; i < json.length; i++) {
      if (json[i] == '\n') {
        body.put(start + i, (byte) ' ');
      }
    }
    body.put((byte) '\n');
  }
}
