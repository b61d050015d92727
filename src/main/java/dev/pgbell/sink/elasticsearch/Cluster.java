package dev.pgbell.sink.elasticsearch;

import dev.pgbell.config.SearchConfig;
import dev.pgbell.spi.SinkException;
import dev.pgbell.support.Deadline;
import dev.pgbell.support.Lists;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.elasticsearch.client.RestClient;
import org.jspecify.annotations.Nullable;

/** Shares requests among the nodes. A request moves on to another only if it was never sent. */
final class Cluster implements AutoCloseable {
  /** How long a node that failed is the last choice. */
  private static final Duration REST = Duration.ofSeconds(60);

  private final List<Node> nodes;
  private final Credentials credentials;
  private final Map<Node, Deadline> resting = new ConcurrentHashMap<>();
  private final AtomicInteger turn = new AtomicInteger();

  Cluster(SearchConfig config, @Nullable RestClient borrowed) {
    nodes =
        borrowed == null
            ? Lists.map(config.nodes(), url -> new Node(url, config, null))
            : List.of(new Node(URI.create(""), config, borrowed));
    credentials = Credentials.of(config);
  }

  /** The deadline ends even a reply that keeps trickling in. */
  Reply send(Call call) {
    return send(call, Deadline.after(call.patience().multipliedBy(2)));
  }

  Reply send(Call call, Deadline deadline) {
    Iterator<Node> choices = byPreference().iterator();
    while (true) {
      Node node = choices.next();
      Map<String, String> headers = credentials.headersFor(node.urlOf(call), call);
      if (deadline.hasPassed()) {
        throw Failures.unavailable(
            "Elasticsearch is too slow to take a request in time. Check its load and the network.");
      }
      try {
        Reply reply = node.send(call, headers, deadline);
        if (reply.status() > 500) {
          resting.put(node, Deadline.after(REST));
        }
        return reply;
      } catch (SinkException e) {
        resting.put(node, Deadline.after(REST));
        if (e.kind() == SinkException.Kind.UNANSWERED || !choices.hasNext()) {
          throw e;
        }
      }
    }
  }

  @Override
  public void close() {
    nodes.forEach(Node::close);
    credentials.close();
  }

  private List<Node> byPreference() {
    resting.values().removeIf(Deadline::hasPassed);
    List<Node> order = new ArrayList<>(nodes);
    Collections.rotate(order, -turn.getAndIncrement());
    Set<Node> last = Set.copyOf(resting.keySet());
    order.sort(Comparator.comparing(last::contains));
    return order;
  }
}
