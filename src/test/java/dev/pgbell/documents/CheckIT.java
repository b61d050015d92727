package dev.pgbell.documents;

import static dev.pgbell.testing.Json.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Unchecked;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What {@code check} refuses and advises, and what {@code preview} shows. */
class CheckIT {
  /** An index, then words that its problem must have. */
  private static final String REFUSED =
      """
      {table: account}                                                                  | exclude: [password_hash, apiKey]
      {table: post, embed: {by: {table: account, join: {author: id}}}}                  | looks like a secret
      {table: post, embed: {by: {table: account, value: name}}}                         | "join: {author: id}" or "join: {editor: id}"
      {table: post, embed: {tag: {table: tag}}}                                         | No foreign key joins
      {table: post, embed: {tag: {table: tag, join: {title: id}}}}                      | operator does not exist
      {table: post, where: "id IN (SELECT id FROM tag)"}                                | reads public.tag, which nothing watches
      {table: post, fields: {n: {sql: "(SELECT count(*) FROM post p)"}}}                | reads public.post, which nothing watches
      {table: post, fields: {n: {sql: "open_count()"}}}                                 | reads public.tag, which nothing watches
      {table: post, fields: {n: {sql: "hidden_count()"}}}                               | cannot tell which tables hidden_count() reads
      {table: post, where: "id ### 1"}                                                  | cannot tell which tables tagged() reads
      {table: tags, key: id}                                                            | reads public.tag, which nothing watches
      {table: tags, key: id, watch: [{table: tag, join: {name: name}}]}                 | must join on its key
      {table: tags}                                                                     | has no primary key
      {table: frozen, key: id}                                                          | materialised view
      {table: post, where: "at < now()"}                                                | depends on now()
      {table: post, where: "at < current_date"}                                         | verify: {every: 1h}
      {table: post, where: "at < 'today'"}                                              | a date such as 'now'
      {table: post, where: "id\u00a0> 1"}                                               | no-break spaces
      {table: post, version: title}                                                     | pgbell did not add
      {table: post, columns: [titel]}                                                   | Did you mean
      {table: post, where: "true); DROP TABLE tag; SELECT (1"}                          | PostgreSQL refuses
      {table: post, mappings: {properties: {titel: {type: text}}}}                      | which documents do not have
      """;

  @AutoClose private final Deployment blog = new Deployment();

  @BeforeEach
  void createTables() {
    blog.db.execute(
        """
        CREATE TABLE account (id int PRIMARY KEY, name text, password_hash text, "apiKey" text);
        CREATE TABLE post (id int PRIMARY KEY, title text, at timestamptz, author int REFERENCES account, editor int REFERENCES account);
        CREATE TABLE tag (id int PRIMARY KEY, name text);
        CREATE VIEW tags AS TABLE tag;
        CREATE MATERIALIZED VIEW frozen AS TABLE tag;
        CREATE FUNCTION open_count() RETURNS bigint RETURN (SELECT count(*) FROM tags);
        CREATE FUNCTION hidden_count() RETURNS bigint STABLE LANGUAGE sql AS 'SELECT count(*) FROM tag';
        CREATE FUNCTION tagged(int, int) RETURNS boolean STABLE LANGUAGE sql AS 'SELECT EXISTS (TABLE tag)';
        CREATE OPERATOR ### (LEFTARG = int, RIGHTARG = int, FUNCTION = tagged);
        INSERT INTO account VALUES (1, 'writer');
        INSERT INTO post VALUES (1, 'First', NULL, 1), (2, 'Draft', NULL, NULL)\
        """);
  }

  @Test
  void everyRefusalIsReportedAtOnceWithItsLineAndNothingIsChanged() {
    List<String[]> cases = REFUSED.lines().map(line -> line.split(" +\\| ")).toList();
    blog.configure(
        IntStream.range(0, cases.size())
            .mapToObj(i -> "index" + i + ": " + cases.get(i)[0])
            .collect(Collectors.joining("\n")));
    int firstLine =
        Unchecked.get(() -> Files.readAllLines(blog.sandbox.folder().resolve("pgbell.yml")))
                .indexOf("indexes:")
            + 2;

    List<String> problems = blog.pgbell.run("check").hasStatus(2).out().lines().toList();
    for (int i = 0; i < cases.size(); i++) {
      String place = "pgbell.yml:" + (firstLine + i) + ":";
      String words = cases.get(i)[1];
      assertThat(problems)
          .as(cases.get(i)[0])
          .anyMatch(problem -> problem.contains(place) && problem.contains(words));
    }
    blog.pgbell.run("migrate").hasStatus(2);
    assertThat(
            blog.db.column(
                "SELECT to_regnamespace('pgbell')::text UNION ALL SELECT to_regclass('tag')::text"))
        .containsExactly(null, "tag");
  }

  @Test
  void theFixesAreAcceptedAndTheAdvisedIndexMendsTheJoin() {
    blog.configure(
        """
        accounts:
          table: account
          exclude: [password_hash, apiKey]
          embed:
            posts: {table: post, join: {id: author}, where: at < now(), value: title}
          fields:
            tags: {sql: open_count()}
          watch: [{table: tag, join: {id: id}}]
          verify: {every: 1h}
        """);
    blog.pgbell.ok("migrate");
    List<String> advice =
        Pattern.compile("CREATE INDEX .*;")
            .matcher(blog.pgbell.run("check").hasStatus(1).out())
            .results()
            .map(match -> match.group())
            .toList();
    assertThat(advice).singleElement().asString().contains("post", "author");

    blog.db.execute(advice.get(0));
    assertThat(blog.pgbell.ok("check").out()).contains("No problems.");
  }

  @Test
  void previewShowsTheDocumentItsQueryAndItsMappingsBeforeAnyMigration() {
    blog.configure(
        """
        posts:
          table: post
          where: author IS NOT NULL
          columns: [title]
          embed:
            by: {table: account, join: {author: id}, columns: [name]}
        """);
    JsonNode document = json("{\"title\": \"First\", \"by\": {\"name\": \"writer\"}}");

    assertThat(json(blog.pgbell.ok("preview", "posts").out())).isEqualTo(document);
    assertThat(json(blog.db.text(blog.pgbell.ok("preview", "posts", "1", "--sql").out())))
        .isEqualTo(document);
    assertThat(
            json(blog.pgbell.ok("preview", "posts", "--mapping").out())
                .at("/properties/by/properties/name/type")
                .asString())
        .isEqualTo("text");
    assertThat(blog.pgbell.run("preview", "posts", "2").hasStatus(1).err())
        .contains("no row with the id \"2\" that passes \"where\"");
    assertThat(blog.pgbell.run("preview", "posts", "two").hasStatus(1).err())
        .contains("Cannot read the document \"two\"");
    assertThat(blog.pgbell.run("preview", "post").hasStatus(2).err()).contains("Did you mean");
  }
}
