package example;

import dev.pgbell.Definition;
import dev.pgbell.Pgbell;
import dev.pgbell.spi.Document;
import java.time.Duration;
import java.util.List;

/** Runs a gateway inside an application, with a transform that counts words. */
public final class Articles {
  private Articles() {}

  public static void main(String[] args) throws InterruptedException {
    try (Pgbell pgbell =
        Pgbell.builder()
            .postgres(System.getenv("DATABASE_URL"))
            .elasticsearch(System.getenv("ELASTICSEARCH_URL"))
            .prefix(System.getenv().getOrDefault("INDEX_PREFIX", ""))
            .index("articles", Definition.table("article").transform("count-words"))
            .transform("count-words", Articles::countWords)
            .build()) {
      pgbell.migrate();
      pgbell.start();
      pgbell.await(Duration.ofMinutes(1));
      System.out.println(pgbell.verify("articles").report());
    }
  }

  private static void countWords(List<Document> batch) {
    for (Document article : batch) {
      String body = article.source().get("body").asString().strip();
      if (body.isEmpty()) {
        article.drop();
      } else {
        article.source().put("words", body.split("\\s+").length);
      }
    }
  }
}
