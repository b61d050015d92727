package dev.pgbell.documents;

import static dev.pgbell.testing.Json.json;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pgbell.testing.Servers;
import dev.pgbell.testing.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The table of types, which must hold on every search server. */
abstract class TypesContract {
  /** The type, a value, its JSON, its mapping on Elasticsearch, and a term that finds it. */
  private static final String BUILT_IN =
      """
      smallint       | -32768                     | -32768                             | short         | -32768
      integer        | 2147483647                 | 2147483647                         | integer       | 2147483647
      bigint         | 9007199254740993           | 9007199254740993                   | long          | 9007199254740993
      boolean        | yes                        | true                               | boolean       | true
      numeric        | 7                          | 7                                  | double        | 7
      numeric        | 0.12345678901234567890123  | 0.12345678901234567890123          | double        |
      numeric        | NaN                        | null                               | double        |
      numeric        | -Infinity                  | null                               | double        |
      numeric        | 1e400                      | 1{400 zeros}                       | double        |
      float8         | 0.30000000000000004        | 0.30000000000000004                | double        | 0.30000000000000004
      float8         | Infinity                   | null                               | double        |
      real           | 3.4028235e38               | 3.4028235e38                       | float         |
      real           | NaN                        | null                               | float         |
      text           | Say "grüß" \\ 😀           | "Say \\"grüß\\" \\\\ 😀"           | text          | grüß
      varchar(9)     | Word                       | "Word"                             | text          | word
      char(20)       | pad                        | "pad"                              | text          | pad
      citext         | Mixed                      | "Mixed"                            | text          | mixed
      uuid           | A0EEBC999C0B4EF8BB6D6BB9BD380A11 | "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11" | keyword | a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11
      mood           | So so                      | "So so"                            | keyword       | So so
      date           | 2024-02-29                 | "2024-02-29"                       | date          | 2024-02-29
      date           | infinity                   | "9999-12-31"                       | date          | 9999-12-31
      date           | 0044-03-15 BC              | "0001-01-01"                       | date          | 0001-01-01
      timestamp      | 2024-02-29 23:30:00.123456 | "2024-02-29T23:30:00.123456"       | date          | 2024-02-29T23:30:00.123Z
      timestamp      | 20000-01-01                | "9999-12-31T23:59:59.999999"       | date          |
      timestamptz    | 2024-02-29 23:30-05        | "2024-03-01T04:30:00+00:00"        | date          | 2024-03-01T04:30:00Z
      timestamptz    | -infinity                  | "0001-01-01T00:00:00+00:00"        | date          |
      timestamptz    | infinity                   | "9999-12-31T23:59:59.999999+00:00" | date          |
      int[]          | {NULL,4}                   | [null, 4]                          | integer       | 4
      int[]          | {{1,2},{3,5}}              | [[1, 2], [3, 5]]                   | integer       | 5
      int[]          | {}                         | []                                 | integer       |
      float8[]       | {NaN,1.5}                  | [null, 1.5]                        | double        | 1.5
      char(4)[]      | {a,NULL}                   | ["a", null]                        | text          | a
      mood[]         | {glad}                     | ["glad"]                           | keyword       | glad
      date[]         | {infinity,NULL}            | ["9999-12-31", null]               | date          |
      jsonb[]        | {3,NULL,"{}"}              | [{"value": 3}, null, {}]           | flattened     |
      point[]        | {"(1,2)",NULL}             | [{"lon": 1, "lat": 2}, null]       | geo_point     |
      positive       | 5                          | 5                                  | integer       | 5
      positive[]     | {6}                        | [6]                                | integer       | 6
      moods          | {glad,NULL}                | ["glad", null]                     | keyword       | glad
      jsonb          | {"a": {"b": "deep"}}       | {"a": {"b": "deep"}}               | flattened     | deep
      jsonb          | {"a": 1.10}                | {"a": 1.10}                        | flattened     |
      jsonb          | {"a": [[], {}, null]}      | {"a": [[], {}, null]}              | flattened     |
      jsonb          | {"": 1, ".": 2, "a.": 3}   | {"": 1, ".": 2, "a.": 3}           | flattened     |
      jsonb          | [1, "two"]                 | {"value": [1, "two"]}              | flattened     | two
      jsonb          | "alone"                    | {"value": "alone"}                 | flattened     | alone
      jsonb          | null                       | {"value": null}                    | flattened     |
      json           | {"a": 1,{newline}"a": 2}   | {"a": 2}                           | flattened     | 2
      int4range      | [1,5]                      | {"gte": 1, "lt": 6}                | integer_range | 5
      int4range      | empty                      | null                               | integer_range |
      int8range      | (,)                        | {}                                 | long_range    | 0
      numrange       | (1.5,Infinity)             | {"gt": 1.5}                        | double_range  | 2
      daterange      | [2024-01-01,2024-01-01]    | {"gte": "2024-01-01", "lt": "2024-01-02"} | date_range | 2024-01-01T12:00:00Z
      daterange      | [2025-01-01,infinity]      | {"gte": "2025-01-01", "lte": "9999-12-31"} | date_range | 2030-01-01
      tstzrange      | (2024-01-01 00:00Z,2024-01-01 00:00:00.0001Z) | {"gte": "2024-01-01T00:00:00+00:00", "lte": "2024-01-01T00:00:00.0001+00:00"} | date_range |
      tsrange        | [2024-01-01,)              | {"gte": "2024-01-01T00:00:00"}     | date_range    | 2025-01-01
      int4multirange | {[1,3),[7,9)}              | [{"gte": 1, "lt": 3}, {"gte": 7, "lt": 9}] | integer_range | 8
      inet           | 10.0.0.1/8                 | "10.0.0.1"                         | ip            | 10.0.0.1
      inet           | 2001:db8::1                | "2001:db8::1"                      | ip            | 2001:db8::1
      cidr           | 10.1/16                    | "10.1.0.0/16"                      | ip_range      | 10.1.2.3
      cidr           | 2001:db8::/32              | "2001:db8::/32"                    | ip_range      | 2001:db8::7
      point          | (13.4,52.5)                | {"lon": 13.4, "lat": 52.5}         | geo_point     |
      point          | (500,500)                  | {"lon": 500, "lat": 500}           | geo_point     |
      bytea          | \\x00ff                    | "AP8="                             | binary        |
      tsvector       | cat:1 fat:2                | "'cat':1 'fat':2"                  | text          | cat
      interval       | 1 day 90 min               | "1 day 01:30:00"                   | keyword       | 1 day 01:30:00
      time           | 23:59                      | "23:59:00"                         | keyword       |
      money          | 1234.5                     | "$1,234.50"                        | keyword       |
      bit(3)         | 101                        | "101"                              | keyword       | 101
      pair           | (1,2024-01-01 00:00Z)      | "(1,\\"2024-01-01 00:00:00+00\\")" | keyword       |
      """;

  private static final Map<String, String> ON_OPENSEARCH =
      Map.of("flattened", "flat_object", "dense_vector", "float");

  private record Sample(String type, String value, String json, String mapping, String term) {
    static Sample parse(String line) {
      String[] cells =
          line.replace("{400 zeros}", "0".repeat(400))
              .replace("{newline}", "\n")
              .split(" *\\| *", -1);
      return new Sample(cells[0], cells[1], cells[2], cells[3], cells[4]);
    }

    String column() {
      return type.replace("[]", "_array").replaceAll("\\W", "_").toLowerCase(Locale.ROOT)
          + "_value";
    }
  }

  @AutoClose final Deployment deployment = new Deployment(servers());

  abstract Servers servers();

  @Test
  void builtInTypes() {
    install("citext");
    deployment.db.execute(
        """
        CREATE TYPE mood AS ENUM ('glad', 'So so');
        CREATE TYPE pair AS (number int, at timestamptz);
        CREATE DOMAIN positive AS int CHECK (VALUE > 0);
        CREATE DOMAIN moods AS mood[];
        ALTER ROLE CURRENT_USER SET TimeZone = 'Asia/Kathmandu';
        ALTER ROLE CURRENT_USER SET IntervalStyle = 'iso_8601';
        ALTER ROLE CURRENT_USER SET extra_float_digits = -3;
        ALTER ROLE CURRENT_USER SET bytea_output = 'escape'\
        """);
    assertSamples(BUILT_IN);
  }

  @Test
  void vectors() {
    install("vector");
    assertSamples(
        """
        vector(3)  | [1,2.5,-3] | [1, 2.5, -3] | dense_vector |
        vector(3)  | [0,0,0]    | [0, 0, 0]    | dense_vector |
        halfvec(2) | [0.5,2]    | [0.5, 2]     | dense_vector |
        sparsevec  | {1:2}/3    | "{1:2}/3"    | keyword      |
        """);
    if (!deployment.search.isOpenSearch()) {
      assertThat(
              deployment.find(
                  "samples",
                  "{'knn': {'field': 'vector_3__value', 'query_vector': [1, 2, -3], 'k': 1}}"))
          .first()
          .isEqualTo("0");
    }
  }

  @Test
  void postgisPoints() {
    install("postgis");
    assertSamples(
        """
        geometry(Point,4326)  | SRID=4326;POINT(13.4 52.5) | {"lon": 13.4, "lat": 52.5} | geo_point |
        geometry(Point,4326)  | SRID=4326;POINT EMPTY      | null                       | geo_point |
        geometry(PointZ,3857) | SRID=3857;POINT(0 0 9)     | {"lon": 0, "lat": 0}       | geo_point |
        geography(Point)      | POINT(-70 -33)             | {"lon": -70, "lat": -33}   | geo_point |
        """);
    assertThat(
            deployment.find(
                "samples",
                "{'geo_distance': {'distance': '10km', 'geometry_point_4326__value': [13.41, 52.51]}}"))
        .containsExactly("0");
  }

  @Test
  void postgisShapes() {
    install("postgis");
    assumeTrue(
        deployment
                .search
                .request(
                    "PUT",
                    "/{prefix}probe",
                    "{\"mappings\": {\"properties\": {\"shape\": {\"type\": \"geo_shape\"}}}}")
                .status()
            == 200,
        "This search server has no geo_shape. OpenSearch 3 has: -Dopensearch.version=3.6.0");
    assertSamples(
        """
        geometry  | POLYGON((0 0,2 0,2 2,0 0))     | {"type": "Polygon", "coordinates": [[[0,0],[2,0],[2,2],[0,0]]]}       | geo_shape |
        geometry  | POLYGON((5 5,7 7,7 5,5 7,5 5)) | {"type": "Polygon", "coordinates": [[[5,5],[7,7],[7,5],[5,7],[5,5]]]} | geo_shape |
        geometry  | POLYGON EMPTY                  | null                                                                  | geo_shape |
        geography | LINESTRING(1 2,3 4)            | {"type": "LineString", "coordinates": [[1,2],[3,4]]}                  | geo_shape |
        """);
    assertThat(
            deployment.find(
                "samples",
                "{'geo_shape': {'geometry_value': {'shape': {'type': 'point', 'coordinates': [1.5, 0.5]}}}}"))
        .containsExactly("0");
  }

  @Test
  void aTableOf400ColumnsWithTwelveOfJson() {
    List<String> types = List.of("int", "text", "numeric");
    deployment.db.execute(
        IntStream.range(1, 400)
            .mapToObj(i ->
                "c"
                    + i
                    + (i <= 12
                        ? " jsonb DEFAULT '{\"n\": 1}'"
                        : " " + types.get(i % 3) + " DEFAULT '" + i + "'"))
            .collect(
                joining(
                    ", ",
                    "CREATE TABLE wide (id int PRIMARY KEY, ",
                    "); INSERT INTO wide SELECT generate_series(1, 20)")));
    deployment.serve("wide: {table: wide, mappings: {properties: {c1.note: {type: text}}}}");

    for (int update = 1; update <= 50; update++) {
      deployment.db.execute(
          "UPDATE wide SET c399 = %1$d, c%2$d = jsonb_build_object('n', jsonb_build_object('key%1$d', %1$d)) WHERE id = %3$d"
              .formatted(update, update % 12 + 1, update % 20 + 1));
    }
    deployment.change(
        "UPDATE wide SET c1 = jsonb_build_object('note', 'The quick brown fox' || repeat(' jumps', 9000)) WHERE id = 7");

    deployment.assertIndex("wide", "SELECT id, to_jsonb(wide) FROM wide");
    assertThat(deployment.find("wide", "{'match_phrase': {'c1.note': 'quick brown'}}"))
        .containsExactly("7");
    assertThat(deployment.find("wide", "{'term': {'c3.n.key50': '50'}}")).containsExactly("11");
  }

  /** OpenSearch's flat_object has no way to skip a value that is too long for a term. */
  @Test
  void aVeryLongStringInJsonIsStoredOrElseParkedWithAFixThatWorks() {
    deployment.db.execute("CREATE TABLE page (id int PRIMARY KEY, body jsonb)");
    deployment.serve(
        """
        pages: {table: page}
        stored: {table: page, mappings: {properties: {body: {type: object, enabled: false}}}}\
        """);
    deployment.db.execute(
        "INSERT INTO page VALUES (1, jsonb_build_object('html', repeat('ü', 40000)))");
    deployment.pgbell.run("wait").hasStatus(deployment.search.isOpenSearch() ? 1 : 0);

    deployment.assertIndex("stored", "SELECT id, to_jsonb(page) FROM page");
    if (deployment.search.isOpenSearch()) {
      assertThat(deployment.pgbell.ok("parked", "list").out())
          .contains("{type: object, enabled: false}");
    } else {
      deployment.assertIndex("pages", "SELECT id, to_jsonb(page) FROM page");
    }
  }

  private void install(String extension) {
    assumeTrue(
        deployment.db.number(
                "SELECT count(*) FROM pg_available_extensions WHERE name = ?", extension)
            > 0,
        "This PostgreSQL lacks the extension "
            + extension
            + ": name another with -Dtest.postgres.url");
    try (Session superuser = deployment.db.superuser()) {
      superuser.execute("CREATE EXTENSION " + extension);
    }
  }

  /** Gives each type a column and each sample a row, so that every type is also seen as null. */
  private void assertSamples(String table) {
    List<Sample> samples = table.lines().map(Sample::parse).toList();
    List<String> columns = samples.stream().map(Sample::column).distinct().toList();
    deployment.db.execute(
        samples.stream()
            .map(sample -> sample.column() + " " + sample.type())
            .distinct()
            .collect(joining(", ", "CREATE TABLE sample (id int PRIMARY KEY, ", ")")));
    deployment.serve("samples: {table: sample, columns: " + columns + "}");

    Map<String, JsonNode> expected = new HashMap<>();
    for (Sample sample : samples) {
      deployment.db.execute(
          "INSERT INTO sample (id, %s) VALUES (%d, $v$%s$v$)"
              .formatted(sample.column(), expected.size(), sample.value()));
      ObjectNode document = (ObjectNode) json("{}");
      columns.forEach(document::putNull);
      expected.put(
          String.valueOf(expected.size()), document.set(sample.column(), json(sample.json())));
    }
    deployment.settle();
    deployment.assertIndex("samples", expected);
    deployment.pgbell.ok("verify", "samples");

    JsonNode mappings = deployment.mappings("samples");
    Map<String, String> renamed = deployment.search.isOpenSearch() ? ON_OPENSEARCH : Map.of();
    for (Sample sample : samples) {
      assertThat(mappings.get(sample.column()).get("type").asString())
          .as(sample.type())
          .isEqualTo(renamed.getOrDefault(sample.mapping(), sample.mapping()));
      if (!sample.term().isEmpty()) {
        assertThat(
                deployment.find(
                    "samples", "{'term': {'%s': '%s'}}".formatted(sample.column(), sample.term())))
            .as(sample.toString())
            .containsExactly(String.valueOf(samples.indexOf(sample)));
      }
    }
  }
}
