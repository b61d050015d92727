package dev.pgbell.sink.elasticsearch;

import dev.pgbell.spi.Destination;
import dev.pgbell.spi.Layout;
import dev.pgbell.spi.SinkException;
import dev.pgbell.support.Json;
import dev.pgbell.support.Network;
import dev.pgbell.support.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Takes a generation from its layout to an index that is fit to be searched. */
final class Builds {
  /** Far above the deadline of a write, so that a late one still meets the tombstone. */
  private static final String KEEP_TOMBSTONES = "10m";

  private static final Map<String, String> WHILE_LOADING =
      Map.of(
          "index.number_of_replicas", "0",
          "index.auto_expand_replicas", "false",
          "index.refresh_interval", "-1");
  private static final Duration MERGE_PATIENCE = Duration.ofMinutes(10);
  private static final Duration MERGE_PAUSE = Duration.ofSeconds(1);

  private final Cluster cluster;
  private final Names names;

  Builds(Cluster cluster, Names names) {
    this.cluster = cluster;
    this.names = names;
  }

  /** Each of these is passed over where the server lacks the API or the role may not use it. */
  List<String> problems(Destination destination, Layout layout) {
    List<String> problems = new ArrayList<>();
    String pipeline = destination.pipeline();
    if (pipeline != null
        && cluster.send(Call.of("GET", "/_ingest/pipeline/" + Network.encode(pipeline))).status()
            == 404) {
      problems.add(
          "Elasticsearch has no ingest pipeline \""
              + Words.oneLine(pipeline)
              + "\". Create it, or correct \"pipeline\".");
    }
    ObjectNode template = Json.object().put("priority", Integer.MAX_VALUE);
    template.putArray("index_patterns").add(names.generation(destination));
    template.set("template", definition(destination, layout));
    Reply simulation = cluster.send(Call.of("POST", "/_index_template/_simulate", template));
    if (simulation.status() == 400 && !simulation.error().type().isEmpty()) {
      problems.add(refusal(simulation.error()));
    }
    return problems;
  }

  /** Does nothing if an index has the name already. */
  void create(Destination destination, Layout layout) {
    ObjectNode definition = definition(destination, layout);
    WHILE_LOADING.forEach(definition.withObjectProperty("settings")::put);
    definition.putObject("aliases").putObject(names.writeAlias(destination));
    Reply reply =
        cluster.send(
            Call.of(
                "PUT",
                "/" + names.generation(destination) + "?timeout=" + Call.SERVER_TIMEOUT,
                definition));
    if (reply.status() != 400) {
      reply.requireOk();
    } else if (!reply.error().is("resource_already_exists_exception")) {
      throw Failures.refused(refusal(reply.error()));
    }
  }

  /** Gives the settings that loading changed the user's value, else a template's, else none. */
  void restoreSettings(Destination destination, Layout layout) {
    Reply templates =
        cluster.send(
            Call.of("POST", "/_index_template/_simulate_index/" + names.generation(destination)));
    boolean forbidden = templates.status() / 100 == 4 && templates.status() != 429;
    JsonNode inherited = forbidden ? Json.object() : templates.json().at("/template/settings");
    ObjectNode settings = Json.object();
    for (String name : WHILE_LOADING.keySet()) {
      JsonNode fallback = inherited.at("/" + name.replace('.', '/'));
      settings.set(
          name,
          layout.settings().has(name) || fallback.isMissingNode()
              ? layout.settings().get(name)
              : fallback);
    }
    cluster
        .send(
            Call.of(
                "PUT",
                names.path(destination, "_settings?timeout=" + Call.SERVER_TIMEOUT),
                settings))
        .requireOk();
  }

  /** A replica that has no node to go to does not count against it. */
  boolean shardsAreReady(Destination destination) {
    JsonNode health =
        cluster.send(Call.of("GET", "/_cluster/health/" + names.generation(destination))).json();
    // Replicas stay unassigned while the master asks the nodes what they hold.
    boolean placing =
        health.path("unassigned_shards").asInt() > 0
            && health.path("number_of_in_flight_fetch").asInt() > 0;
    return !health.path("status").asString().equals("red")
        && health.path("initializing_shards").asInt() == 0
        && !placing;
  }

  /** A merge outlives its request, and a second request returns when the first is done. */
  void merge(Destination destination) throws InterruptedException {
    Call merge =
        Call.of("POST", names.path(destination, "_forcemerge?max_num_segments=1"))
            .waiting(MERGE_PATIENCE);
    while (true) {
      try {
        cluster.send(merge).requireNoFailedShard();
        return;
      } catch (SinkException e) {
        if (e.kind() != SinkException.Kind.UNANSWERED) {
          throw e;
        }
        Thread.sleep(MERGE_PAUSE);
      }
    }
  }

  private ObjectNode definition(Destination destination, Layout layout) {
    Layout own = new Layout(layout.mappings().deepCopy(), layout.settings().deepCopy());
    Dialect.adapt(own, cluster);
    Index.mark(own.mappings(), destination.owner());
    ObjectNode definition = Json.object();
    definition.set("mappings", own.mappings());
    definition.set("settings", own.settings().put("index.gc_deletes", KEEP_TOMBSTONES));
    return definition;
  }

  private static String refusal(ServerError error) {
    return "Elasticsearch does not accept the index: "
        + error.rootCause()
        + ". Check \"mappings\" and \"settings\".";
  }
}
