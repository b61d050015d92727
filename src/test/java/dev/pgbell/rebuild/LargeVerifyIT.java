package dev.pgbell.rebuild;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Cli;
import dev.pgbell.testing.HttpProxy;
import dev.pgbell.testing.InProcessCli;
import dev.pgbell.testing.Sandbox;
import dev.pgbell.testing.Search;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** An index that is large enough to be compared by digests first. */
class LargeVerifyIT {
  @AutoClose final Sandbox sandbox = Sandbox.create();
  final Search search = sandbox.search();
  final Cli pgbell = new InProcessCli(sandbox);

  @Test
  void aRightIndexNeedsNoLookUpAndEachKindOfDamageIsStillFound() {
    sandbox
        .db()
        .execute(
            "CREATE TABLE item AS SELECT id, 'é \"' || id AS name, id % 3 AS shop FROM generate_series(1, 21000) id; ALTER TABLE item ADD PRIMARY KEY (id)");
    HttpProxy proxy = sandbox.proxySearch();
    sandbox.configure("indexes: {items: {table: item, routing: shop, where: id <> 9}}");
    pgbell.ok("run", "--migrate", "--once");

    assertThat(pgbell.ok("verify", "items").out())
        .contains("checked 20,999 documents, no differences");
    assertThat(proxy.requests()).noneMatch(request -> request.path().contains("_mget"));

    String one = search.request("GET", "/{prefix}items/_source/1?routing=1").body();
    String four = search.request("GET", "/{prefix}items/_source/4?routing=1").body();
    search.request("DELETE", "/{prefix}items/_doc/3?routing=0").ok();
    plant("1?routing=1", four);
    plant("4?routing=1", one);
    plant("9?routing=0", one);

    assertThat(pgbell.run("verify", "items").hasStatus(1).out())
        .contains("checked 20,999 documents, 1 missing, 2 stale, 0 duplicated, 1 left over");
    pgbell.ok("verify", "items", "--repair");
    pgbell.ok("verify", "items");
  }

  private void plant(String address, String source) {
    search.request("PUT", "/{prefix}items/_doc/" + address, source).ok();
  }
}
