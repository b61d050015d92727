package dev.pgbell.testing;

import static dev.pgbell.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;

class OwnServersIT {
  @Test
  void aKilledPostgresRecoversFromItsLog() {
    try (LocalPostgres postgres =
            LocalPostgres.start(Map.of("synchronous_commit", "on", "wal_level", "logical"));
        Sandbox sandbox = Sandbox.on(Servers.shared().with(postgres))) {
      Database db = sandbox.db();
      db.execute("CREATE TABLE kept AS SELECT 1; CREATE UNLOGGED TABLE lost AS SELECT 1");
      postgres.restart();
      assertThat(db.number("SELECT count(*) FROM lost")).isOne();

      postgres.kill();
      assertThatThrownBy(() -> db.execute("SELECT 1")).hasMessageContaining("refused");
      postgres.restart();

      assertThat(db.text("SHOW wal_level")).isEqualTo("logical");
      assertThat(db.number("SELECT count(*) FROM kept")).isOne();
      assertThat(db.number("SELECT count(*) FROM lost")).isZero();
    }
  }

  @Test
  void aKilledOpenSearchKeepsItsDocuments() {
    try (LocalSearch server = LocalSearch.start(SearchDistribution.openSearch())) {
      Search search = new Search(server.url(), "");
      assertThat(search.isOpenSearch()).isTrue();
      search.request("PUT", "/items/_doc/1", "{}").ok();

      server.kill();
      assertThatThrownBy(() -> search.get("items", 1)).isInstanceOf(IllegalStateException.class);
      server.restart();

      eventually(() -> assertThat(search.get("items", 1)).isPresent());
    }
  }
}
