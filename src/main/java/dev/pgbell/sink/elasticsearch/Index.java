package dev.pgbell.sink.elasticsearch;

import dev.pgbell.support.Lists;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * An index that exists in the cluster, whoever made it.
 *
 * @param owner its owner mark, or the empty string
 * @param identity changes when it is created again or restored from a snapshot
 */
record Index(String name, String owner, String identity, Set<String> aliases) {
  private static final String OWNER_MARK = "pgbell_owner";

  /** The indices that the names lead to. A name may be an alias or a wildcard, or lead nowhere. */
  static List<Index> find(Cluster cluster, String... names) {
    String target =
        "/"
            + String.join(",", names)
            + "?ignore_unavailable=true&expand_wildcards=all&master_timeout="
            + Call.SERVER_TIMEOUT
            + "&filter_path=*.aliases,*.mappings._meta,*.settings.index.uuid,*.settings.index.history";
    return Lists.map(
        cluster.send(Call.of("GET", target)).json().properties(),
        entry -> read(entry.getKey(), entry.getValue()));
  }

  static void mark(ObjectNode mappings, String owner) {
    mappings.withObjectProperty("_meta").put(OWNER_MARK, owner);
  }

  private static Index read(String name, JsonNode json) {
    String uuid = json.at("/settings/index/uuid").asString();
    if (uuid.isEmpty()) {
      throw Failures.notASearchServer(null);
    }
    String history = json.at("/settings/index/history/uuid").asString();
    return new Index(
        name,
        json.at("/mappings/_meta").path(OWNER_MARK).asString(),
        history.isEmpty() ? uuid : uuid + "/" + history,
        Set.copyOf(Lists.map(json.path("aliases").properties(), Map.Entry::getKey)));
  }
}
