package dev.pgbell.sink.elasticsearch;

import dev.pgbell.spi.Layout;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Rewrites the field types that OpenSearch knows by other names. */
final class Dialect {
  private static final Set<String> ELASTICSEARCH_ONLY = Set.of("flattened", "dense_vector");

  private Dialect() {}

  /** Changes the layout in place, if the cluster is OpenSearch. */
  static void adapt(Layout layout, Cluster cluster) {
    if (elasticsearchOnly(layout.mappings()).findAny().isEmpty()) {
      return;
    }
    // The root endpoint would tell too, but not every distribution has it.
    JsonNode node =
        cluster
            .send(
                Call.of(
                    "GET",
                    "/_nodes/_local/plugins?filter_path=nodes.*.build_flavor,nodes.*.version,nodes.*.plugins.name"))
            .json();
    if (node.findValue("build_flavor") == null) {
      toOpenSearch(
          layout,
          node.findPath("version").asString(),
          node.findValuesAsString("name").contains("opensearch-knn"));
    }
  }

  static void toOpenSearch(Layout layout, String version, boolean hasKnn) {
    for (ObjectNode field : elasticsearchOnly(layout.mappings()).toList()) {
      boolean isVector = field.path("type").asString().equals("dense_vector");
      JsonNode dimensions = field.get("dims");
      field.removeAll();
      if (!isVector && version.matches("2\\.[0-6]\\..*")) {
        // There is no flat_object yet. The value is stored, and cannot be searched.
        field.put("type", "object").put("enabled", false);
      } else if (!isVector) {
        field.put("type", "flat_object");
      } else if (hasKnn && dimensions != null) {
        field.put("type", "knn_vector").set("dimension", dimensions);
        layout.settings().putIfAbsent("index.knn", layout.settings().booleanNode(true));
      } else {
        field.put("type", "float");
      }
    }
  }

  private static Stream<ObjectNode> elasticsearchOnly(JsonNode mapping) {
    if (mapping instanceof ObjectNode field
        && ELASTICSEARCH_ONLY.contains(field.path("type").asString(""))) {
      return Stream.of(field);
    }
    return mapping.path("properties").valueStream().flatMap(Dialect::elasticsearchOnly);
  }
}
