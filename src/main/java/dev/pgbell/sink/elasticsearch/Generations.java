package dev.pgbell.sink.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgbell.spi.Destination;
import dev.pgbell.spi.Inventory;
import dev.pgbell.support.Deadline;
import dev.pgbell.support.Json;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Knows which indices are ours, and moves the aliases that lead to them. */
final class Generations {
  /** How long writes go on after the owner mark was last seen. */
  private static final Duration TRUST = Duration.ofSeconds(5);

  private final Cluster cluster;
  private final Names names;
  private final Map<Destination, Deadline> writable = new ConcurrentHashMap<>();

  Generations(Cluster cluster, Names names) {
    this.cluster = cluster;
    this.names = names;
  }

  Inventory inventory(String index, String owner) {
    String alias = names.alias(index);
    Map<Integer, String> owned = new HashMap<>();
    Set<Integer> serving = new HashSet<>();
    Set<String> strangers = new TreeSet<>();
    int highest = 0;
    for (Index found : everythingUnder(index)) {
      OptionalInt number = names.numberOf(found.name(), index);
      highest = Math.max(highest, number.orElse(0));
      if (number.isPresent() && found.owner().equals(owner)) {
        owned.put(number.getAsInt(), identityOf(found));
        if (found.aliases().contains(alias)) {
          serving.add(number.getAsInt());
        }
      } else if (found.name().equals(alias)) {
        strangers.add("a plain index");
      } else if (found.aliases().contains(alias)) {
        boolean rival = !found.owner().isEmpty() && !found.owner().equals(owner);
        strangers.add(
            "an alias of "
                + found.name()
                + (rival
                    ? ", which another database's pgbell owns, or one that was uninstalled"
                    : ""));
      }
    }
    writable
        .keySet()
        .removeIf(known ->
            known.index().equals(index)
                && known.owner().equals(owner)
                && !owned.containsKey(known.number()));
    return new Inventory(
        Map.copyOf(owned),
        Set.copyOf(serving),
        highest,
        strangers.isEmpty() ? null : String.join(" and ", strangers));
  }

  /** Files that were put back keep their index's UUID, and show only in how it was started. */
  String identityOf(Index index) {
    return index.identity() + "@" + Recoveries.lastColdStart(cluster, index.name());
  }

  /** A claim is an alias, which is quick to add and to look for. */
  boolean claim(Destination destination) {
    Optional<Index> ours = findOurs(destination);
    ours.ifPresent(index ->
        point(names.claimAlias(destination), index, List.of(), Json.MAPPER.createArrayNode()));
    return ours.isPresent();
  }

  boolean isClaimed(Destination destination) {
    return findOurs(destination)
        .filter(index -> index.aliases().contains(names.claimAlias(destination)))
        .isPresent();
  }

  void dismissClaim(Destination destination) {
    Reply reply =
        cluster.send(
            Call.of("DELETE", names.path(destination, "_alias/" + names.claimAlias(destination))));
    if (reply.status() != 404) {
      reply.requireOk();
    }
  }

  /**
   * A new {@code _meta} replaces the whole of the old one, which may hold entries of the user's.
   */
  void transfer(Destination destination, String newOwner) {
    if (findOurs(destination).isPresent()) {
      String path = names.path(destination, "_mapping");
      ObjectNode mappings = Json.object();
      mappings.set(
          "_meta",
          cluster
              .send(Call.of("GET", path + "?filter_path=*.mappings._meta"))
              .json()
              .findValue("_meta"));
      Index.mark(mappings, newOwner);
      cluster.send(Call.of("PUT", path + "?timeout=" + Call.SERVER_TIMEOUT, mappings)).requireOk();
      distrust(destination);
    }
  }

  private Optional<Index> findOurs(Destination destination) {
    return named(names.generation(destination), everythingUnder(destination.index()))
        .filter(index -> index.owner().equals(destination.owner()));
  }

  /** Fails unless the generation exists and is ours. */
  Index require(Destination destination) {
    return require(destination, Index.find(cluster, names.generation(destination)));
  }

  /** Makes sure that the write alias leads to our generation and nowhere else. */
  void prepareWrite(Destination destination) {
    Deadline trusted = writable.get(destination);
    if (trusted != null && !trusted.hasPassed()) {
      return;
    }
    String alias = names.writeAlias(destination);
    List<Index> found = Index.find(cluster, names.generation(destination), alias);
    Index ours = require(destination, found);
    if (found.size() > 1 || !ours.aliases().contains(alias)) {
      point(alias, ours, found, Json.MAPPER.createArrayNode());
    }
    writable.put(destination, Deadline.after(TRUST));
  }

  /** The next write looks at the owner mark and the write alias again. */
  void distrust(Destination destination) {
    writable.remove(destination);
  }

  void serve(Destination destination) {
    String alias = names.alias(destination.index());
    List<Index> found = Index.find(cluster, names.generation(destination), alias);
    ArrayNode actions = Json.MAPPER.createArrayNode();
    if (named(alias, found).isPresent()) {
      actions.addObject().putObject("remove_index").put("index", alias);
    }
    point(alias, require(destination, found), found, actions);
  }

  void drop(Destination destination) {
    distrust(destination);
    String name = names.generation(destination);
    List<Index> found = Index.find(cluster, name);
    if (named(name, found).isPresent()) {
      require(destination, found);
      cluster
          .send(
              Call.of(
                  "DELETE", "/" + name + "?ignore_unavailable=true&timeout=" + Call.SERVER_TIMEOUT))
          .requireOk();
    }
  }

  private List<Index> everythingUnder(String index) {
    String[] patterns = {names.alias(index), names.anyGeneration(index)};
    List<Index> found = Index.find(cluster, patterns);
    if (!found.isEmpty()) {
      return found;
    }
    // A cluster that is still starting may list nothing, but it refuses to search.
    cluster.send(Call.of("GET", "/" + names.anyGeneration(index) + "/_count")).requireOk();
    return Index.find(cluster, patterns);
  }

  /** Adds to the actions what leaves the alias on {@code target} alone, and applies them as one. */
  private void point(String alias, Index target, List<Index> found, ArrayNode actions) {
    for (Index holder : found) {
      if (holder.aliases().contains(alias) && !holder.equals(target)) {
        // must_exist fails a swap that another has overtaken, which would leave two holders.
        actions
            .addObject()
            .putObject("remove")
            .put("index", holder.name())
            .put("alias", alias)
            .put("must_exist", true);
      }
    }
    actions.addObject().putObject("add").put("index", target.name()).put("alias", alias);
    Reply reply = changeAliases(actions);
    if (reply.status() == 400 && new String(reply.body(), UTF_8).contains("must_exist")) {
      // Early releases of OpenSearch 2 refuse must_exist. There, upkeep removes a second holder.
      actions
          .findParents("must_exist")
          .forEach(removal -> ((ObjectNode) removal).remove("must_exist"));
      reply = changeAliases(actions);
    }
    if (reply.status() == 404) {
      throw Failures.unavailable(
          "The alias " + alias + " changed while pgbell was moving it. Try again.");
    }
    reply.requireOk();
  }

  private Reply changeAliases(ArrayNode actions) {
    return cluster.send(
        Call.of(
            "POST",
            "/_aliases?timeout=" + Call.SERVER_TIMEOUT,
            Json.object().set("actions", actions)));
  }

  private Index require(Destination destination, List<Index> found) {
    String name = names.generation(destination);
    Index index = named(name, found).orElseThrow(() -> Failures.missing(name));
    if (!index.owner().equals(destination.owner())) {
      throw Failures.refused(
          "The index "
              + name
              + " was not made for this database, so pgbell leaves it alone. Give each database its own \"prefix\" under \"elasticsearch\".");
    }
    return index;
  }

  private static Optional<Index> named(String name, List<Index> found) {
    return found.stream().filter(index -> index.name().equals(name)).findAny();
  }
}
