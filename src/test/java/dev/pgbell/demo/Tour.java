package dev.pgbell.demo;

import dev.pgbell.testing.Command;
import dev.pgbell.testing.Database;
import dev.pgbell.testing.Search;
import dev.pgbell.testing.Waiting;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import tools.jackson.databind.JsonNode;

/** Changes rows, and shows each change arriving with the time it took. */
final class Tour {
  private static final int REPEATS = 50;

  private final Database db;
  private final Search search;
  private final Command gateway;

  Tour(Database db, Search search, Command gateway) {
    this.db = db;
    this.search = search;
    this.gateway = gateway;
  }

  void showFirstLoad() {
    long articles = db.number("SELECT count(*) FROM article");
    await(() ->
        hits("articles", "*").size() == articles
            && hits("tagged_articles", "*").size() == articles);
    System.out.printf("Both indexes hold all %d articles.%n", articles);
  }

  void showChangedRow() {
    show(
        "UPDATE article SET title = 'Chillies on a balcony' WHERE id = 1",
        "articles",
        "title",
        "chillies",
        1);
  }

  void showRenamedTag() {
    long tagged =
        db.number("SELECT count(*) FROM article_tag JOIN tag ON id = tag_id WHERE name = 'veg'");
    show(
        "UPDATE tag SET name = 'vegetables' WHERE name = 'veg'",
        "tagged_articles",
        "tags",
        "vegetables",
        tagged);
  }

  /** The first changes also pay for loading classes in two JVMs. */
  void showUsualDelay() {
    long[] delays =
        LongStream.generate(() ->
                millisToArrive("UPDATE article SET published_at = now() WHERE id = 1", "articles"))
            .limit(REPEATS)
            .sorted()
            .toArray();
    System.out.printf(
        "%nNow that it is warm, %d more updates: half were in the index within %d ms.%n",
        REPEATS, delays[REPEATS / 2]);
  }

  /** Each change reaches article 1, whose arrival is timed with a realtime GET. */
  private long millisToArrive(String sql, String index) {
    long before = search.get(index, 1).orElseThrow().version();
    long start = System.nanoTime();
    db.execute(sql);
    await(() -> search.get(index, 1).orElseThrow().version() > before);
    return millisSince(start);
  }

  private void show(String sql, String index, String field, String word, long matches) {
    System.out.printf("%n%s;%n", sql);
    long stored = millisToArrive(sql, index);
    long start = System.nanoTime();
    String query = field + ":" + word;
    await(() -> hits(index, query).size() == matches);
    System.out.printf(
        "In the index after %d ms, and found by a search after %d ms, at the next refresh:%n",
        stored, stored + millisSince(start));
    System.out.printf("GET /%s/_search?q=%s%n", index, query);
    hits(index, query).forEach(hit -> System.out.println("  " + hit.get("_source")));
  }

  private JsonNode hits(String index, String query) {
    return search.request("GET", "/" + index + "/_search?q=" + query).json().at("/hits/hits");
  }

  private void await(Callable<Boolean> condition) {
    Waiting.await()
        .pollInterval(Duration.ofMillis(2))
        .until(() -> !gateway.isRunning() || condition.call());
    if (!gateway.isRunning()) {
      throw new IllegalStateException("The gateway stopped:\n" + gateway.err());
    }
  }

  private static long millisSince(long start) {
    return Duration.ofNanos(System.nanoTime() - start).toMillis();
  }
}
