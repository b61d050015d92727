package dev.pgbell.sink.table;

import dev.pgbell.Definition;
import dev.pgbell.PgbellBuilder;
import dev.pgbell.sink.SinkConvergence;
import dev.pgbell.testing.Database;
import dev.pgbell.testing.Sandbox;
import dev.pgbell.testing.TcpProxy;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** The tables are in another database, behind a network of their own. */
class TableConvergenceIT extends SinkConvergence {
  private final Database reports = sandbox.own(Sandbox.create()).db();
  private final TcpProxy network =
      sandbox.own(new TcpProxy(reports.address().host(), reports.address().port()));

  @Override
  protected PgbellBuilder connect(PgbellBuilder builder) {
    return builder.file(
        sandbox.write(
            "reports.yml",
            "databases: {reports: {url: '" + reports.address().through(network).url() + "'}}"));
  }

  @Override
  protected Definition direct(String index, Definition definition) {
    return definition.set("sink", Map.of("table", index, "database", "reports"));
  }

  @Override
  protected void setBroken(boolean broken) {
    (broken ? (Runnable) network::cut : (Runnable) network::heal).run();
  }

  @Override
  protected Map<String, JsonNode> documents(String index) {
    return reports.documents("SELECT _id, to_jsonb(flat) - '_id' FROM " + index + " flat");
  }
}
