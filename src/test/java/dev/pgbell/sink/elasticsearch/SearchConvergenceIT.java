package dev.pgbell.sink.elasticsearch;

import dev.pgbell.Definition;
import dev.pgbell.PgbellBuilder;
import dev.pgbell.sink.SinkConvergence;
import dev.pgbell.testing.TcpProxy;
import java.util.Map;
import tools.jackson.databind.JsonNode;

class SearchConvergenceIT extends SinkConvergence {
  private final TcpProxy network = sandbox.proxySearchConnections();

  @Override
  protected PgbellBuilder connect(PgbellBuilder builder) {
    return builder
        .elasticsearch("http://127.0.0.1:" + network.port())
        .prefix(sandbox.search().prefix());
  }

  @Override
  protected Definition direct(String index, Definition definition) {
    return definition;
  }

  @Override
  protected void setBroken(boolean broken) {
    (broken ? (Runnable) network::cut : (Runnable) network::heal).run();
  }

  @Override
  protected Map<String, JsonNode> documents(String index) {
    return sandbox.search().documents(index);
  }
}
