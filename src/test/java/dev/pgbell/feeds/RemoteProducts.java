package dev.pgbell.feeds;

import dev.pgbell.testing.Cli;
import dev.pgbell.testing.Database;
import dev.pgbell.testing.Documents;
import dev.pgbell.testing.InProcessCli;
import dev.pgbell.testing.PostgresAddress;
import dev.pgbell.testing.Sandbox;
import dev.pgbell.testing.Search;
import dev.pgbell.testing.Sql;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;

/** Products in another database, which this one sees through {@code postgres_fdw}. */
abstract class RemoteProducts {
  @AutoClose final Sandbox sandbox = Sandbox.create();
  final Database db = sandbox.db();
  final Database remote = sandbox.own(Sandbox.create()).db();
  final Search search = sandbox.search();
  final Cli pgbell = new InProcessCli(sandbox);

  @BeforeEach
  void linkDatabases() {
    sandbox.useGrantedRole();
    remote.execute(
        """
        CREATE TABLE product (id integer PRIMARY KEY, name text, updated_at timestamptz DEFAULT clock_timestamp());
        INSERT INTO product SELECT n, 'Product ' || n, now() - n * interval '1 day' FROM generate_series(1, 20) n\
        """);
    PostgresAddress there = remote.address();
    db.superuser()
        .execute(
            """
            CREATE EXTENSION postgres_fdw;
            CREATE SERVER shop FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host '%s', port '%d', dbname '%s');
            CREATE USER MAPPING FOR PUBLIC SERVER shop OPTIONS (user '%s', password '%s');
            GRANT USAGE ON FOREIGN SERVER shop TO PUBLIC\
            """
                .formatted(
                    there.host(),
                    db.number("SELECT inet_server_port()"),
                    there.database(),
                    there.user(),
                    there.password()));
    db.execute("IMPORT FOREIGN SCHEMA public FROM SERVER shop INTO public");
  }

  /** Writes the file, with these lines in the index {@code products}. */
  void configure(String table, String... lines) {
    sandbox.configure(
        "indexes:\n  products:\n    table: "
            + table
            + "\n    key: id\n    columns: [id, name]\n"
            + String.join("\n", lines).indent(4));
  }

  static void rename(Sql database, int id, String name) {
    database.execute(
        "UPDATE product SET name = ?, updated_at = clock_timestamp() WHERE id = ?", name, id);
  }

  String nameOf(int id) {
    return search.source("products", id).path("name").asString();
  }

  void assertInStep() {
    Documents.assertSame(
        search.documents("products"),
        remote.documents("SELECT id, json_build_object('id', id, 'name', name) FROM product"));
  }
}
