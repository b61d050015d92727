package dev.pgbell.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.pgbell.testing.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An ordinary way to write the file is either read right, or refused with its line and cause. */
class ConfigTest {
  private static final String FILE =
      """
      postgres:
        url: postgres://app@db/shop
      elasticsearch:
        url: http://search:9200
      indexes:
        items:
          table: item
          columns: [id, größe]
          where: |
            a
            OR b
      """;

  @TempDir Path folder;

  @Test
  void theWayAnEditorSavesItChangesNothing() {
    Config plain = read(FILE);
    assertThat(columns(plain)).containsExactly("id", "größe");
    for (String variant :
        List.of(
            "\uFEFF" + FILE,
            FILE.replace("\n", "\r\n"),
            FILE.replace("\n", "\r"),
            FILE.replace("table: item", "table: item # a\tcomment"),
            FILE.replace("table: item", "\"table\" : 'item'  "),
            FILE + "\n...\n")) {
      assertThat(read(variant)).as(variant).isEqualTo(plain);
    }
    assertThat(read(("\uFEFF" + FILE).getBytes(UTF_16LE), Map.of())).isEqualTo(plain);
    assertThatThrownBy(() -> read(FILE.getBytes(ISO_8859_1), Map.of()))
        .hasMessageContaining("Save it as UTF-8");
  }

  @Test
  void namesThatYamlWouldConvertStayAsWritten() {
    List<String> names =
        List.of(
            "on",
            "no",
            "Yes",
            "off",
            "y",
            "true",
            "null",
            "007",
            "1e3",
            "1_000",
            "2024-01-01",
            ".inf");
    assertThat(columns(read(FILE.replace("[id, größe]", names.toString())))).isEqualTo(names);

    EmbedConfig embed =
        index(read(FILE + "    embed: {on: {table: no, join: {no: on}, nested: Yes}}"))
            .rows()
            .embeds()
            .get(0);
    assertThat(embed.name().value()).isEqualTo("on");
    assertThat(embed.join().keySet()).extracting(Text::value).containsExactly("no");
    assertThat(embed.join().values()).extracting(Text::value).containsExactly("on");
    assertThat(embed.nested()).isTrue();
  }

  @Test
  void anchorsShareADefinitionAndEmptySectionsAreAllowed() {
    Config config =
        read(
            FILE.replace("items:", "items: &base")
                + """
                  other:
                    table: other
                    <<: *base
                    embed:
                      # brand: {table: brand}
                """);
    assertThat(config.index("other").rows().table().value()).isEqualTo("other");
    assertThat(config.index("other").rows().where()).isEqualTo(index(config).rows().where());
    assertThat(config.index("other").rows().embeds()).isEmpty();
  }

  @Test
  void variablesAreFilledInAsTextAndNeverReadAsYaml() {
    String file =
        FILE.replace("/shop", "/${DB:-fallback}\n  password: ${SECRET}")
            + "    pipeline: $${literal}\n    settings: {number_of_shards: 2, codec: '2'}";
    Config config = read(file.getBytes(UTF_8), Map.of("SECRET", "a: #b\n${DB}$1\\"));
    assertThat(config.postgres().database()).isEqualTo("fallback");
    assertThat(config.postgres().properties()).containsEntry("password", "a: #b\n${DB}$1\\");
    assertThat(index(config).pipeline().value()).isEqualTo("${literal}");
    assertThat(index(config).settings()).hasToString("{\"number_of_shards\":2,\"codec\":\"2\"}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          table: other => "table" appears twice under "items"
          Exclude: [a] => Did you mean "exclude"?
          indexedAt: a => Did you mean "indexed_at"?
          exclude: [a] => do not go together
          pipeline: => expects a value
          pipeline: null => Remove the line to leave it unset
          version: true => a name, not a switch
          indexed_at: no => a name, not a switch
          id: {id} => Put quotes around one that starts with {
          id: !x => quotes around a value that starts with !
          id: a: b => put quotes around a value that holds ": "
          id: ${UNSET} => UNSET is not set
          verify: {every: 24} => such as 500ms, 30s
          embed: [brand] => "key: value" entries
          embed: {a: } => "table" is missing under "a"
          embed: {a: {table: t, limit: 0}} => a whole number above 0
          embed: {a: {table: t, limit: 99999999999}} => a whole number above 0
          embed: {a: {table: t, flatten: maybe}} => true or false
          """)
  void aMistakeIsRefusedWithItsLine(String line, String cause) {
    assertThat(refusal(FILE + "    " + line)).contains("pgbell.yml:12: ", cause);
  }

  @Test
  void aBrokenFileIsRefusedWithItsCause() {
    assertThat(refusal(FILE.replace("    table", "\ttable"))).contains(":7: ", "tab", "Use spaces");
    assertThat(refusal(FILE.replace("table: ", "table:\t"))).contains(":7: ", "tab", "Use spaces");
    assertThat(refusal(FILE.replace("table: ", "table:\u00a0"))).contains("no-break spaces");
    assertThat(refusal("postgres:\n  url:\u00a0postgres://db/shop")).contains("no-break spaces");
    assertThat(refusal(FILE.replace("items", "Items"))).contains(":6: ", "lower-case");
    assertThat(refusal(FILE.replace("items", "items_000001"))).contains("name of a generation");
    assertThat(refusal(FILE.replace("größe", "id"))).contains("\"id\" is listed twice");
    assertThat(refusal(FILE + "---\n" + FILE)).contains(":12: ", "second YAML document");
    assertThat(refusal(FILE.substring(0, FILE.indexOf("  items"))))
        .contains("\"indexes\" is empty");
    assertThat(refusal("# nothing\n")).contains("is empty", "pgbell init");
  }

  @Test
  void problemsInSeparatePartsAreReportedTogether() {
    assertThat(refusal(FILE.replace("url", "uri") + "  more: {tabel: a, colums: b}").lines())
        .hasSize(4);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "password:hunter2",
        "password=hunter2",
        "password: *hunter2",
        "password: !hunter2",
        "password: [hunter2",
        "password: \"hunter2",
        "password: hunter2: x"
      })
  void aRefusalDoesNotShowAPassword(String line) {
    assertThat(refusal(FILE.replace("/shop", "/shop\n  " + line))).doesNotContain("hunter2");
    assertThat(refusal(FILE.replace("url: postgres://app@db/shop", "{" + line + "}")))
        .doesNotContain("hunter2");
  }

  @Test
  void limitsAreStated() {
    read(FILE + "    " + embeds(EmbedConfig.MAX_DEPTH));
    assertThat(refusal(FILE + "    " + embeds(EmbedConfig.MAX_DEPTH + 1)))
        .contains("more than 30 deep");
    assertThat(refusal(FILE + "    settings: " + "{a: ".repeat(5000) + "}".repeat(5000)))
        .contains("100");
    assertThat(refusal(FILE + "    settings: &loop {a: *loop}"))
        .contains("alias that repeats itself");
    assertThat(
            refusal(FILE + "    key:\n" + "      - abcdefghijklmnopqrstuvwxyz\n".repeat(100_000)))
        .contains("3000000");

    StringBuilder doubling = new StringBuilder(FILE + "    settings:\n      a0: &a0 [x]\n");
    for (int i = 1; i < 40; i++) {
      doubling.append("      a%1$d: &a%1$d [*a%2$d, *a%2$d]\n".formatted(i, i - 1));
    }
    assertThat(refusal(doubling.toString())).contains("1,000,000 values");
  }

  @Test
  void bothFormsOfPostgresUrlAreRead() {
    PostgresConfig libpq =
        read(FILE.replace(
                "app@db/shop",
                "a%40b:p+w%2F@one,[::1]:6432/my%20db?sslmode=require&connect_timeout=3"))
            .postgres();
    assertThat(libpq).hasToString("one:5432,[::1]:6432/my db");
    assertThat(libpq.properties())
        .isEqualTo(
            Map.of("user", "a@b", "password", "p+w/", "sslmode", "require", "connectTimeout", "3"));

    PostgresConfig jdbc =
        read(FILE.replace(
                "postgres://app@db/shop", "jdbc:postgresql://db/shop?user=app&password=a+b"))
            .postgres();
    assertThat(jdbc.properties()).isEqualTo(Map.of("user", "app", "password", "a b"));
    assertThat(refusal(FILE.replace("app@", "app:hun/ter2@")))
        .contains("%2F")
        .doesNotContain("ter2");
  }

  private static String embeds(int depth) {
    return "embed: {a: {table: t, ".repeat(depth) + "}}".repeat(depth);
  }

  private static IndexConfig index(Config config) {
    return config.index("items");
  }

  private static List<String> columns(Config config) {
    return index(config).rows().columns().values().stream().map(Text::value).toList();
  }

  private String refusal(String file) {
    return assertThrows(InvalidInputException.class, () -> read(file)).getMessage();
  }

  private Config read(String file) {
    return read(file.getBytes(UTF_8), Map.of());
  }

  private Config read(byte[] file, Map<String, String> environment) {
    return Config.read(
        Unchecked.get(() -> Files.write(folder.resolve("pgbell.yml"), file)), environment);
  }
}
