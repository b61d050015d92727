package dev.pgbell.documents;

import static dev.pgbell.testing.Json.json;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Names and keys that need quoting, escaping or care. */
class NamesIT {
  @AutoClose private final Deployment deployment = new Deployment();

  @Test
  void anyLegalIdentifierWorksInAFileFromInit() {
    deployment.db.execute(
        """
        CREATE SCHEMA "My Shop";
        CREATE TABLE "order" (id int PRIMARY KEY, "user" text);
        CREATE TABLE "My Shop"."order" ("select" int PRIMARY KEY, "on" text, "no" text, "public order" int REFERENCES public."order");
        CREATE TABLE "My Shop"."It's ""odd"" %s ?; $$ ${x} \\" (
          "Key ""1"" ?" text PRIMARY KEY, "größe: 100%" int, "null" text, "$body$ -- #" text, "Order" int REFERENCES "My Shop"."order");
        INSERT INTO "order" VALUES (1, 'public');
        INSERT INTO "My Shop"."order" VALUES (1, 'a', 'b', 1)\
        """);
    String odd = "\"My Shop\".\"It's \"\"odd\"\" %s ?; $$ ${x} \\\"";
    String proposal =
        deployment
            .pgbell
            .withEnv("DATABASE_URL", deployment.db.address().url())
            .ok("init", odd, "\"order\"")
            .out();
    deployment.serve(proposal.substring(proposal.indexOf("indexes:\n") + "indexes:\n".length()));

    deployment.change("INSERT INTO " + odd + " VALUES ('a/b \"c\" {d},\\', 1, 'x', 'y', 1)");
    deployment.change(
        "UPDATE public.\"order\" SET \"user\" = 'renamed'; UPDATE \"My Shop\".\"order\" SET \"on\" = 'c'");

    deployment.assertIndex(
        "it_s_odd_s_x",
        """
        SELECT "Key ""1"" ?", to_jsonb(odd) || '{"Order_order": {"select": 1, "on": "c", "no": "b", "public order": "renamed"}}' FROM
        """
            + odd
            + " AS odd");
    deployment.assertIndex("order", "SELECT id, to_jsonb(o) FROM public.\"order\" o");
  }

  @Test
  void tablesAndColumnsMayHaveTheNamesThatGeneratedSqlUses() {
    deployment.db.execute(
        """
        CREATE TABLE found (key int PRIMARY KEY, found text, version int, document text, up int REFERENCES found, new text, old text);
        CREATE TABLE parent (c1 int PRIMARY KEY, parent text, child int REFERENCES found);
        INSERT INTO found VALUES (1, 'a', 1, 'd', NULL), (2, 'b', 1, 'd', 1)\
        """);
    deployment.serve(
        """
        found:
          table: found
          embed:
            above: {table: found, recursive: true, value: found}
            parent: {table: parent, aggregate: "string_agg(parent, ',')"}
        """);
    deployment.change(
        "INSERT INTO parent VALUES (2, 'y', 2), (1, 'x', 2); UPDATE found SET found = 'z' WHERE key = 1");
    assertThat(deployment.search.source("found", 2))
        .isEqualTo(
            json(
                """
                {"key": 2, "found": "b", "version": 1, "document": "d", "up": 1, "new": null, "old": null, "above": ["z"], "parent": "x,y"}\
                """));
  }

  @Test
  void keysKeepTheirIdsWhateverTheWritersSettings() {
    deployment.db.execute(
        """
        CREATE TABLE pair (a text, b text, PRIMARY KEY (a, b));
        CREATE TABLE reading (at timestamptz, sensor char(5), level float8, UNIQUE (at, sensor))\
        """);
    deployment.serve(
        """
        pairs: {table: pair}
        readings: {table: reading, key: [at, sensor], id: "{sensor}@{at}", columns: [level]}\
        """);
    deployment
        .db
        .session()
        .execute(
            """
            SET TimeZone = 'Asia/Kathmandu';
            INSERT INTO pair VALUES ('a:b', 'c'), ('a', 'b:c'), ('', 'NULL');
            INSERT INTO reading VALUES ('2024-01-01 00:00Z', 's1', 1), ('2024-01-01 00:00Z', 's2', 2), (NULL, 's3', 3)\
            """);
    deployment.settle();
    assertThat(deployment.search.documents("pairs")).containsOnlyKeys("a\\:b:c", "a:b:c", ":NULL");
    assertThat(deployment.search.count("readings")).isEqualTo(2);

    deployment
        .db
        .session()
        .execute("SET TimeZone = 'America/Lima'; DELETE FROM reading WHERE sensor = 's2'");
    deployment.settle();
    assertThat(deployment.search.documents("readings"))
        .containsOnlyKeys("s1@2024-01-01 00:00:00+00");
  }
}
