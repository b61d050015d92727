package dev.pgbell.gateway;

import static dev.pgbell.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Cli;
import dev.pgbell.testing.Command;
import dev.pgbell.testing.Database;
import dev.pgbell.testing.Documents;
import dev.pgbell.testing.Fault;
import dev.pgbell.testing.HttpProxy;
import dev.pgbell.testing.JarCli;
import dev.pgbell.testing.Pagila;
import dev.pgbell.testing.Sandbox;
import dev.pgbell.testing.Session;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/**
 * The packaged JAR on a schema that was not made for it, with one index for each version source.
 */
class PagilaCrashIT {
  private static final String FILMS =
      """
      SELECT film_id, to_jsonb(film) - 'fulltext' FROM film
      """;
  private static final String RENTALS = "SELECT rental_id, to_jsonb(rental) FROM rental";

  @AutoClose final Sandbox sandbox = Sandbox.create();
  final Database db = sandbox.db();
  final Cli pgbell = new JarCli(sandbox);

  @Test
  void filmsAndRentalsEqualTheDatabaseAgainAfterAKill() {
    Pagila.load(db);
    HttpProxy proxy = sandbox.proxySearch();
    sandbox.configure(
        """
        indexes:
          films:
            table: film
            version: row_version
          rentals:
            table: rental
        """);
    pgbell.ok("migrate");
    Command gateway = pgbell.start("run");
    eventually(() -> assertThat(sandbox.search().indicesBehind("films")).isNotEmpty());
    eventually(() -> assertThat(sandbox.search().indicesBehind("rentals")).isNotEmpty());
    assertIndexesEqualTables();
    assertThat(sandbox.search().count("films")).isEqualTo(1000);
    assertThat(sandbox.search().count("rentals"))
        .isEqualTo(db.number("SELECT count(*) FROM rental"))
        .isGreaterThan(16_000);

    try (Traffic writers = Traffic.writing(db, PagilaCrashIT::randomWrite)) {
      writers.awaitSteps(150);
      Fault inFlight = proxy.holdNext(HttpProxy.Request::isBulk);
      inFlight.awaitRequest();
      gateway.kill();
      writers.awaitSteps(150);
      assertThat(db.number("SELECT count(*) FROM pgbell.staging")).isGreaterThan(50);

      pgbell.start("run");
      pgbell.ok("wait");
      // The dead gateway's last request arrives after its successor's.
      inFlight.release();
      writers.awaitSteps(100);
    }

    eventually(() -> assertThat(db.rows("SELECT * FROM pgbell.staging")).isEmpty());
    assertIndexesEqualTables();
  }

  private void assertIndexesEqualTables() {
    try (Session session = db.session()) {
      session.execute("SET TIME ZONE 'UTC'");
      Documents.assertSame(sandbox.search().documents("films"), session.documents(FILMS));
      Documents.assertSame(sandbox.search().documents("rentals"), session.documents(RENTALS));
    }
  }

  /** Only rows that this test added are deleted, because other tables refer to the rest. */
  private static String randomWrite(Random random) {
    int added = 20_000 + random.nextInt(30);
    int value = random.nextInt(100);
    return switch (random.nextInt(7)) {
      case 0 ->
          "UPDATE film SET rental_rate = %d.49, special_features = '{Trailers}' WHERE film_id = %d"
              .formatted(value, 1 + random.nextInt(50));
      case 1 ->
          """
          INSERT INTO film (film_id, title, language_id) VALUES (%d, 'SEQUEL %d', 1)
          ON CONFLICT (film_id) DO UPDATE SET title = excluded.title
          """
              .formatted(added, value);
      case 2 -> "DELETE FROM film WHERE film_id = " + added;
      case 3 -> "UPDATE rental SET return_date = now() WHERE rental_id = " + (1 + value);
      case 4 ->
          """
          INSERT INTO rental (rental_id, rental_date, inventory_id, customer_id, staff_id)
          VALUES (%d, clock_timestamp(), %d, 1, 1) ON CONFLICT DO NOTHING
          """
              .formatted(added, 1 + value);
      case 5 -> "DELETE FROM rental WHERE rental_id = " + added;
      default ->
          "UPDATE rental SET rental_id = 30000 + nextval('rental_rental_id_seq') WHERE rental_id = "
              + added;
    };
  }
}
