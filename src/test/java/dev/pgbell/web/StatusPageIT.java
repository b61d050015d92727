package dev.pgbell.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Cli;
import dev.pgbell.testing.Command;
import dev.pgbell.testing.Database;
import dev.pgbell.testing.Fault;
import dev.pgbell.testing.HttpProxy;
import dev.pgbell.testing.InProcessCli;
import dev.pgbell.testing.Sandbox;
import dev.pgbell.testing.TcpProxy;
import dev.pgbell.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/**
 * Leaves a picture of each state in target/screenshots, for whoever changes the page to look at.
 */
class StatusPageIT {
  private static final String MARKUP = "<img src=x onerror=alert(1)>";

  @AutoClose final Sandbox sandbox = Sandbox.create();
  final Database db = sandbox.db();
  final Cli pgbell = new InProcessCli(sandbox);
  final Endpoints http = new Endpoints();
  Browser browser;

  @Test
  void itSaysWhetherSearchIsStaleWhyAndWhatToDo() throws IOException {
    browser = sandbox.own(new Browser(sandbox.folder()));
    db.execute(
        """
        CREATE TABLE part (id text PRIMARY KEY, stock text);
        INSERT INTO part SELECT 'part-' || n, n FROM generate_series(1, 3000) n;
        ANALYZE part\
        """);
    TcpProxy postgres = sandbox.proxyPostgres();
    HttpProxy search = sandbox.proxySearch();
    sandbox.configure(
        """
        http: %d
        indexes:
          parts: {table: part, mappings: {properties: {stock: {type: integer}}}}
        """
            .formatted(http.port()));
    Command gateway = pgbell.start("run", "--migrate");
    http.awaitHealth(200, "up to date");
    browser.open(http.url("/"));
    awaitText("h1", "Search is up to date");
    awaitText("#figures", "parts_000001", "Serving", "no differences", "1 gateway alive");
    look("current");

    Fault overload = search.refuseEvery(HttpProxy.Request::isBulk, 429);
    db.execute("UPDATE part SET stock = '7' WHERE id LIKE 'part-1__'");
    db.execute("INSERT INTO part VALUES (?, ?)", MARKUP + "x".repeat(300), MARKUP);
    awaitText("#verdict", "behind, and stuck", "parts", "it is overloaded");
    assertThat(browser.text("#verdict strong")).isEqualTo("If this lasts, give it more capacity.");
    assertThat(browser.text("figure:nth-child(2) strong")).isEqualTo("101");
    assertThat(browser.evaluate("document.querySelectorAll('polyline').length").asInt())
        .isPositive();
    look("stuck");

    overload.release();
    pgbell.start("rebuild", "parts", "--rate", "100");
    awaitText("h1", "Some documents are stale");
    awaitText(".parked", MARKUP + "xxx", "failed to parse");
    awaitText("#indexes", "parts_000002", "of about 3,00", " left");
    assertThat(browser.evaluate("document.querySelectorAll('main img').length").asInt()).isZero();
    assertThat(http.get("/page.json").body()).doesNotContain(db.address().password());
    look("rebuilding");

    postgres.cut();
    awaitText("#verdict", "Search may be stale", "PostgreSQL");
    assertThat(browser.text("#age")).startsWith("Figures are");
    assertThat(browser.text("#figures")).contains("parts_000001").doesNotContain("Up to date");
    look("away");
    assertThat(browser.complaints()).isEmpty();

    postgres.heal();
    gateway.stop().ok();
    awaitText("h1", "This gateway does not answer");
  }

  private void awaitText(String selector, String... words) {
    Waiting.await()
        .pollInterval(Duration.ofMillis(200))
        .untilAsserted(() -> assertThat(browser.text(selector)).contains(words));
  }

  private void look(String state) throws IOException {
    Path folder = Files.createDirectories(Path.of("target", "screenshots"));
    Set<String> backgrounds = new HashSet<>();
    for (int width : List.of(360, 1024)) {
      for (String scheme : List.of("dark", "light")) {
        browser.emulate(width, scheme);
        assertThat(browser.evaluate("document.documentElement.scrollWidth").asInt())
            .as("the page's width")
            .isEqualTo(width);
        backgrounds.add(
            browser.evaluate("getComputedStyle(document.body).backgroundColor").asString());
        Files.write(
            folder.resolve(state + "-" + width + "-" + scheme + ".png"), browser.screenshot());
      }
    }
    assertThat(backgrounds).hasSize(2);
  }
}
