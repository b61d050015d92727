package dev.pgbell.sink.elasticsearch;

import tools.jackson.databind.JsonNode;

/** Where the shards of an index got their documents. */
final class Recoveries {
  private Recoveries() {}

  /**
   * When a shard last started with no live copy to learn from, as after a restart of all its nodes.
   * Its files may then have been older than what it had confirmed. A rolling restart is no such
   * time.
   */
  static long lastColdStart(Cluster cluster, String index) {
    JsonNode shards =
        cluster
            .send(
                Call.of(
                    "GET",
                    "/"
                        + index
                        + "/_recovery?ignore_unavailable=true&filter_path=*.shards.type,*.shards.start_time_in_millis"))
            .json()
            .path(index)
            .path("shards");
    long latest = 0;
    for (JsonNode shard : shards) {
      if (!shard.path("type").asString().equals("PEER")) {
        latest = Math.max(latest, shard.path("start_time_in_millis").asLong());
      }
    }
    return latest;
  }
}
