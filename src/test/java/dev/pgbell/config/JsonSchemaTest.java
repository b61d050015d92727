package dev.pgbell.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.pgbell.support.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.node.ObjectNode;

class JsonSchemaTest {
  private static final Pattern EXAMPLE = Pattern.compile("(?s)```yaml\n(.*?)```");
  private static final String REST =
      "{postgres: {url: a}, elasticsearch: {url: a}, indexes: {a: {table: a}}}";

  final Schema schema =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7).getSchema(JsonSchema.text());

  @Test
  void theCommittedCopyIsCurrent() {
    assertThat(Path.of("docs/pgbell.schema.json"))
        .content(UTF_8)
        .as("run `pgbell schema > docs/pgbell.schema.json`")
        .isEqualToIgnoringWhitespace(JsonSchema.text());
  }

  @Test
  void everyExampleInTheManualIsValid() throws IOException {
    List<String> examples = new ArrayList<>();
    try (Stream<Path> docs = Files.list(Path.of("docs"))) {
      for (Path page :
          Stream.concat(
                  Stream.of(Path.of("README.md")),
                  docs.filter(file -> file.toString().endsWith(".md")))
              .toList()) {
        EXAMPLE
            .matcher(Files.readString(page))
            .results()
            .forEach(example -> examples.add(example.group(1)));
      }
    }
    assertThat(examples)
        .hasSizeGreaterThan(10)
        .allSatisfy(example -> assertThat(errors(example)).as(example).isEmpty());
  }

  @Test
  void mistakesAreMarked() {
    assertThat(
            errors(
                "indexes: {a: {table: a, embed: {b: {table: b, embed: {c: {table: c, limt: 1}}}}}}"))
        .singleElement()
        .asString()
        .contains("limt");
    assertThat(errors("indexes: {a: {where: published}}"))
        .singleElement()
        .asString()
        .contains("table");
    assertThat(errors("indexes: {a: {table: a, verify: {every: daily}}}"))
        .singleElement()
        .asString()
        .contains("every");
    assertThat(errors("indexes: {a: {table: a, verify: {every: '${EVERY}'}}}")).isEmpty();
  }

  /**
   * An example may leave out the sections that it is not about, and a recipe shows only an index.
   */
  private List<String> errors(String yaml) {
    ObjectNode example = parse(yaml);
    boolean isRecipe = example.valueStream().allMatch(value -> value.has("table"));
    ObjectNode file = isRecipe ? parse(REST).set("indexes", example) : parse(REST).setAll(example);
    return schema.validate(file).stream().map(Object::toString).toList();
  }

  private static ObjectNode parse(String yaml) {
    return Json.MAPPER.valueToTree(new Yaml().<Object>load(yaml));
  }
}
