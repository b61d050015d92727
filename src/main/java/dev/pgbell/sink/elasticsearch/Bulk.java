package dev.pgbell.sink.elasticsearch;

import dev.pgbell.document.Ids;
import dev.pgbell.spi.Outcome;
import dev.pgbell.spi.Sink;
import dev.pgbell.spi.Write;
import dev.pgbell.support.Deadline;
import dev.pgbell.support.Json;
import dev.pgbell.support.Lists;
import dev.pgbell.support.Network;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.JsonNode;

/** One call of {@link Sink#write}: a bulk request, or several if it proves too large. */
final class Bulk {
  /** For all the requests together. Nothing is sent after it. */
  private static final Duration DEADLINE = Duration.ofSeconds(60);

  private static final Outcome INVALID_ID =
      new Outcome.Rejected(
          "The id must have 1 to " + Sink.MAX_ID_BYTES + " bytes. Choose another key.");
  private static final Outcome TOO_LARGE =
      new Outcome.Rejected(
          "The document is too large for Elasticsearch. Leave out its largest field, or raise the limit on the size of a request.");

  private final Cluster cluster;
  private final String target;
  private final Deadline deadline = Deadline.after(DEADLINE);

  Bulk(Cluster cluster, String writeAlias, @Nullable String pipeline) {
    this.cluster = cluster;
    this.target =
        "/"
            + writeAlias
            + "/_bulk?require_alias=true&filter_path=items.*.status,items.*.error&timeout="
            + Call.SERVER_TIMEOUT
            + (pipeline == null ? "" : "&pipeline=" + Network.encode(pipeline));
  }

  List<Outcome> apply(List<Write> writes) {
    Predicate<Write> isValid = write -> Ids.isUsable(write.address().id());
    Iterator<Outcome> sent = send(writes.stream().filter(isValid).toList()).iterator();
    List<Outcome> outcomes = new ArrayList<>(writes.size());
    for (Write write : writes) {
      if (isValid.test(write)) {
        outcomes.add(sent.next());
      } else {
        outcomes.add(write.json() == null ? Outcome.APPLIED : INVALID_ID);
      }
    }
    return outcomes;
  }

  private List<Outcome> send(List<Write> writes) {
    if (writes.isEmpty()) {
      return List.of();
    }
    Reply reply = cluster.send(Call.of("POST", target, BulkBody.of(writes)), deadline);
    if (!reply.isOk() && reply.error().isTooLarge()) {
      if (writes.size() > 1) {
        return Lists.halves(writes).stream().flatMap(half -> send(half).stream()).toList();
      }
      if (writes.getFirst().json() != null) {
        return List.of(TOO_LARGE);
      }
    }
    return outcomes(writes, reply);
  }

  private static List<Outcome> outcomes(List<Write> writes, Reply reply) {
    boolean hasSentinel = BulkBody.endsWithSentinel(writes);
    List<Optional<ServerError>> errors =
        reply.items("items", writes.size() + (hasSentinel ? 1 : 0), Bulk::readItem);
    if (hasSentinel) {
      // Deletes succeed in a plain index that has taken the alias's name. The sentinel does not.
      Optional<ServerError> noAlias = errors.getLast().filter(ServerError::isMissingIndex);
      if (noAlias.isPresent()) {
        throw Failures.of(noAlias.get());
      }
    }
    List<Outcome> outcomes = new ArrayList<>(writes.size());
    for (int i = 0; i < writes.size(); i++) {
      Write write = writes.get(i);
      outcomes.add(errors.get(i).map(error -> outcome(write, error)).orElse(Outcome.APPLIED));
    }
    return outcomes;
  }

  private static Outcome outcome(Write write, ServerError error) {
    if (error.status() == 409) {
      return new Outcome.Conflict(error.storedVersion().orElse(write.version() + 1));
    }
    if (write.json() != null && error.blamesDocument()) {
      return new Outcome.Rejected(error.rejection());
    }
    throw Failures.of(error);
  }

  /** An item is an object under the name of its action. */
  private static Optional<ServerError> readItem(JsonParser parser) {
    parser.nextName();
    parser.nextToken();
    int status = 0;
    JsonNode error = null;
    for (String name; (name = parser.nextName()) != null; ) {
      parser.nextToken();
      switch (name) {
        case "status" -> status = parser.getIntValue();
        case "error" -> error = Json.MAPPER.readTree(parser);
        default -> parser.skipChildren();
      }
    }
    parser.nextToken();
    return error == null ? Optional.empty() : Optional.of(new ServerError(status, error));
  }
}
