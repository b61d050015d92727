package dev.pgbell.sink.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Cli;
import dev.pgbell.testing.Database;
import dev.pgbell.testing.InProcessCli;
import dev.pgbell.testing.Result;
import dev.pgbell.testing.Sandbox;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TableSinkIT {
  private static final String PRODUCTS =
      """
      indexes:
        products:
          table: product
          %s
          embed:
            tags: {table: tag, value: name, order_by: name}
            tag_count: {table: tag, aggregate: "count(*)"}
          sink: {table: '"Flat?"', columns: {code: uuid}, indexes: [id, [name, price]]}
      """;

  @AutoClose final Sandbox sandbox = Sandbox.create();
  final Database db = sandbox.db();
  final Cli pgbell = new InProcessCli(sandbox);

  @BeforeEach
  void createTables() {
    db.execute(
        """
        CREATE TABLE product (
          id int PRIMARY KEY, name text, price numeric, weight float8, ratio real, code uuid, born date,
          seen timestamptz, sizes int[], days date[], host inet, span int4range, details jsonb, "odd ""name"" %s?" char(4));
        CREATE TABLE tag (product_id int REFERENCES product ON DELETE CASCADE, name text, PRIMARY KEY (product_id, name));
        INSERT INTO product VALUES
          (1, e'it''s\\n"a" 🔔', 12345678901234567890.10, 1e300, 0.1, gen_random_uuid(), 'infinity', '2024-02-03 04:05:06.789+02',
           '{{1,NULL},{3,4}}', '{2024-01-01}', '10.0.0.1', '[1,5)', '[1, {"a": null}]', 'x');
        INSERT INTO product (id, name) VALUES (2, 'plain'), (3, 'doomed');
        INSERT INTO tag VALUES (1, 'b'), (1, 'a')\
        """);
  }

  @Test
  void aTableIsLoadedKeptVerifiedAndRebuiltWithNoElasticsearch() {
    configure(PRODUCTS.formatted(""));
    pgbell.ok("run", "--migrate", "--once");
    pgbell.ok("check");
    assertThat(
            db.text(
                """
                SELECT string_agg(format_type(atttypid, NULL), ', ' ORDER BY attnum) FROM pg_attribute
                WHERE attrelid = '"Flat?"'::regclass\
                """))
        .isEqualTo(
            "text, integer, text, numeric, numeric, real, uuid, date, timestamp with time zone, integer[], date[], inet, jsonb, jsonb, text, jsonb, bigint");
    assertThat(
            db.column(
                """
                SELECT concat_ws(' ', flat.id, tags, tag_count) FROM "Flat?" flat JOIN product USING (name, price, code, seen, sizes, days, host, ratio)\
                """))
        .containsExactly("1 [\"a\", \"b\"] 2");
    assertThat(db.number("SELECT count(*) FROM pg_indexes WHERE tablename = 'Flat?_000001'"))
        .isEqualTo(4);

    db.execute("DELETE FROM product WHERE id = 3; INSERT INTO tag VALUES (2, 'new')");
    pgbell.ok("run", "--once");
    assertThat(db.column("SELECT id || ' ' || tag_count FROM \"Flat?\""))
        .containsExactlyInAnyOrder("1 2", "2 1");
    pgbell.ok("verify", "products");

    db.execute(
        """
        UPDATE "Flat?_000001" SET name = NULL WHERE id = 1; DELETE FROM "Flat?_000001" WHERE id = 2;
        INSERT INTO "Flat?_000001" (_id, _version) VALUES ('9', 2)\
        """);
    assertThat(pgbell.run("verify", "products").hasStatus(1).out())
        .contains("1 missing, 1 stale, 0 duplicated, 1 left over");
    pgbell.run("verify", "products", "--repair");
    pgbell.ok("verify", "products");

    String reader = db.createRole("reader").user();
    db.execute(
        "GRANT SELECT ON \"Flat?\" TO "
            + reader
            + "; CREATE VIEW report AS SELECT name FROM \"Flat?\"");
    configure(PRODUCTS.formatted("fields: {double_id: {sql: id * 2}}"));
    pgbell.ok("rebuild", "products");
    assertThat(db.column("SELECT double_id FROM \"Flat?\" JOIN report USING (name)"))
        .containsExactlyInAnyOrder("2", "4");

    assertThat(pgbell.run("rollback", "products").hasStatus(1).err())
        .contains("Drop what depends on it");
    db.execute("DROP VIEW report");
    pgbell.ok("rollback", "products");
    assertThat(db.rows("SELECT * FROM \"Flat?\"").get(0)).doesNotContainKey("double_id");
    assertThat(db.text("SELECT has_table_privilege(?, '\"Flat?\"', 'SELECT')", reader))
        .isEqualTo("t");
    pgbell.ok("prune", "products");
    assertThat(db.text("SELECT to_regclass('\"Flat?_000002\"')")).isNull();

    configure("indexes: {products: {table: product, sink: {table: elsewhere}}}");
    assertThat(pgbell.run("rebuild", "products").hasStatus(2).err())
        .contains("is kept in the table public.Flat?, and cannot move");
  }

  @Test
  void whatCannotWorkIsRefusedAndNoTableOfTheUsersIsTouched() {
    Map.of(
            "sink: {table: a.b.c}", "name the table as in SQL",
            "sink: {table: flat}, routing: name", "\"routing\" means nothing to a table",
            "sink: {table: flat, columns: {name: \"text; DROP TABLE tag\"}}",
                "A column cannot have the type",
            "sink: {table: flat, indexes: [nmae]}", "Did you mean \"name\"?",
            "sink: {table: flat, database: reports}", "Add it under \"databases\"",
            "sink: flat", "For a table, write",
            "columns: [id]", "\"elasticsearch\" is missing")
        .forEach((keys, message) -> {
          configure("indexes: {products: {table: product, " + keys + "}}");
          Result result = pgbell.run("check").hasStatus(2);
          assertThat(result.out() + result.err()).contains(message);
        });

    configure("indexes: {products: {table: product, sink: {table: tag}}}");
    assertThat(pgbell.run("run", "--migrate", "--once").hasStatus(1).err())
        .contains("The name is taken by public.tag");
    assertThat(pgbell.run("promote", "products", "--replace-index").hasStatus(1).err())
        .contains("replaces only its own views");
    assertThat(db.column("SELECT name FROM tag")).containsExactlyInAnyOrder("a", "b");
  }

  private void configure(String indexes) {
    sandbox.write("pgbell.yml", "postgres: {url: '" + db.address().url() + "'}\n" + indexes);
  }
}
