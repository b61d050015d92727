package dev.pgbell.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgbell.testing.Cli;
import dev.pgbell.testing.Command;
import dev.pgbell.testing.Foreground;
import dev.pgbell.testing.JarCli;
import dev.pgbell.testing.Options;
import dev.pgbell.testing.Sandbox;
import dev.pgbell.testing.Scratch;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

/** {@code mvn -q -Pdemo}. With {@code -Ddemo.exit} it ends after showing its changes. */
public final class Demo {
  private Demo() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    Foreground.enter();
    System.out.println("Starting PostgreSQL and the search server, which takes a while...");
    // Never closed: the servers and all they hold go when this JVM exits.
    Sandbox sandbox = Sandbox.onPrivateServers("demo");
    sandbox.db().execute(resource("sample.sql"));
    String indexes = resource("indexes.yml");
    String page = "127.0.0.1:" + Scratch.freePort();
    Path configuration = sandbox.configure("http: " + page + "\n\n" + indexes);
    System.out.printf("%n%s:%n%n%s%n", configuration, indexes.indent(2));

    Cli pgbell = new JarCli(sandbox);
    System.out.println("$ pgbell migrate");
    pgbell.ok("migrate");
    System.out.println("$ pgbell run");
    Command gateway = pgbell.start("run");
    Tour tour = new Tour(sandbox.db(), sandbox.search(), gateway);
    tour.showFirstLoad();
    tour.showChangedRow();
    tour.showRenamedTag();
    tour.showUsualDelay();

    if (Options.find("demo.exit").map(Boolean::parseBoolean).orElse(false)) {
      gateway.stop();
      return;
    }
    suggestCommands(sandbox, configuration, page);
    new Prompt(sandbox.db(), sandbox.search()).readUntilInputEnds();
    Foreground.stayUp();
  }

  private static void suggestCommands(Sandbox sandbox, Path configuration, String page) {
    System.out.printf(
        """

        It is all still running. The status page is at http://%5$s/
        In another terminal, try:

          curl '%1$s/articles/_search?q=compost&pretty'
          curl '%1$s/tagged_articles/_search?q=tags:soil&pretty'
          pgbell() { java -jar '%2$s' "$@" -c '%3$s'; }
          pgbell status
          pgbell verify articles
          pgbell rebuild tagged_articles

        The database is %4$s
        You can also type SQL or a search here, one on a line:

          INSERT INTO article (title) VALUES ('Compost in winter')
          GET /articles/_search?q=winter

        Ctrl-C stops everything and deletes the data.
        """,
        sandbox.search().url(), JarCli.JAR, configuration, sandbox.db().address().url(), page);
  }

  private static String resource(String name) throws IOException {
    try (InputStream file = Demo.class.getResourceAsStream("/demo/" + name)) {
      return new String(file.readAllBytes(), UTF_8);
    }
  }
}
