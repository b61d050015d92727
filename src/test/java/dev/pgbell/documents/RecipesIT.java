package dev.pgbell.documents;

import static dev.pgbell.testing.Json.json;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class RecipesIT {
  @AutoClose private final Deployment shop = new Deployment();

  @Test
  void eachRecipeGivesTheDocumentThatThePageShows() throws IOException {
    String page = Files.readString(Path.of("docs", "recipes.md"));
    List<String> recipes = blocks(page, "yaml");
    List<String> documents = blocks(page, "json");
    assertThat(recipes).isNotEmpty().hasSameSizeAs(documents);

    blocks(page, "sql").forEach(shop.db::execute);
    shop.serve(String.join("", recipes));

    for (int i = 0; i < recipes.size(); i++) {
      String index = recipes.get(i).substring(0, recipes.get(i).indexOf(':'));
      String id = json(documents.get(i)).get("_id").asString();
      JsonNode source = json(documents.get(i)).get("_source");
      assertThat(shop.search.documents(index)).as(index).containsEntry(id, source);
      assertThat(json(shop.pgbell.ok("preview", index, id).out())).as(index).isEqualTo(source);
    }

    String redAbove =
        "{'nested': {'path': 'variants', 'query': {'bool': {'filter': [{'match': {'variants.colour': 'red'}}, {'range': {'variants.stock': {'gt': %d}}}]}}}}";
    assertThat(shop.find("stocked", redAbove.formatted(5))).isEmpty();
    assertThat(shop.find("stocked", redAbove.formatted(2))).containsExactly("1");
    assertThat(shop.find("manuals", "{'match_phrase': {'specs.care': 'once a month'}}"))
        .containsExactly("1");

    shop.change(
        "UPDATE category SET name = 'House' WHERE id = 1; UPDATE variant SET stock = 0; UPDATE brand SET name = 'Apex' WHERE id = 1");
    assertThat(shop.search.source("shelved", 1).get("path"))
        .isEqualTo(json("[\"House\", \"Kitchen\"]"));
    assertThat(shop.search.count("available")).isZero();
    assertThat(shop.search.source("catalogue", 1).get("title").asString()).isEqualTo("Apex Kettle");
  }

  private static List<String> blocks(String page, String language) {
    return Pattern.compile("(?s)```" + language + "\\R(.*?)```")
        .matcher(page)
        .results()
        .map(block -> block.group(1))
        .toList();
  }
}
