package dev.pgbell.documents;

import static dev.pgbell.testing.Json.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Cli;
import dev.pgbell.testing.Command;
import dev.pgbell.testing.Pagila;
import dev.pgbell.testing.Session;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** After each test, a film index and a customer index must equal queries written by hand. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PagilaIT {
  private static final String INDEXES =
      """
      films:
        table: film
        routing: rating
        settings: {number_of_shards: 2}
        exclude: [last_update, language_id, original_language_id]
        embed:
          language: {table: language, join: {language_id: language_id}, value: name}
          original_language: {table: language, join: {original_language_id: language_id}, value: name}
          actors: {table: actor, through: film_actor, columns: [first_name, last_name]}
          categories: {table: category, through: film_category, value: name, order_by: name}
      customers:
        table: customer
        columns: [first_name, email, create_date]
        embed:
          address:
            table: address
            columns: [address]
            embed:
              city:
                table: city
                columns: [city]
                embed:
                  country: {table: country, value: country}
          payments: {table: payment, columns: [amount, payment_date]}
      """;

  private static final String FILMS =
      """
      SELECT film_id, to_jsonb(f) - '{last_update, language_id, original_language_id, fulltext, poster}'::text[]
        || jsonb_build_object(
          'language', trim(spoken.name), 'original_language', trim(original.name),
          'actors', coalesce(actors, '[]'), 'categories', coalesce(categories, '[]'))
      FROM film f
      JOIN language spoken ON spoken.language_id = f.language_id
      LEFT JOIN language original ON original.language_id = f.original_language_id
      LEFT JOIN (SELECT film_id, jsonb_agg(to_jsonb(a) - 'actor_id' - 'last_update' ORDER BY actor_id) AS actors
                 FROM film_actor JOIN actor a USING (actor_id) GROUP BY film_id) AS casts USING (film_id)
      LEFT JOIN (SELECT film_id, jsonb_agg(name ORDER BY name) AS categories
                 FROM film_category JOIN category USING (category_id) GROUP BY film_id) AS genres USING (film_id)\
      """;

  private static final String CUSTOMERS =
      """
      SELECT customer_id, jsonb_build_object(
        'first_name', first_name, 'email', email, 'create_date', create_date, 'payments', coalesce(payments, '[]'),
        'address', jsonb_build_object('address', address, 'city', jsonb_build_object('city', city, 'country', country)))
      FROM customer JOIN address USING (address_id) JOIN city USING (city_id) JOIN country USING (country_id)
      LEFT JOIN (SELECT customer_id, jsonb_agg(jsonb_build_object(
                   'amount', amount, 'payment_date', to_jsonb(payment_date AT TIME ZONE 'UTC') #>> '{}' || '+00:00')
                   ORDER BY payment_date, payment_id) AS payments
                 FROM payment GROUP BY customer_id) AS paid USING (customer_id)\
      """;

  @AutoClose private final Deployment pagila = new Deployment();
  private Command gateway;

  @BeforeAll
  void load() {
    Pagila.load(pagila.db);
    pagila.db.execute(
        """
        ALTER TABLE film ADD premiere timestamp, ADD host inet, ADD runtime interval, ADD ages int4range,
          ADD poster bytea, ADD studio point, ADD extras jsonb, ADD budget numeric, ADD code char(20)\
        """);
    for (int column = 1; column <= 40; column++) {
      pagila.db.execute("ALTER TABLE film ADD score_%d int DEFAULT %1$d".formatted(column));
    }
    gateway = pagila.serve(INDEXES);
    pagila.assertIndex("films", FILMS);
  }

  @AfterEach
  void indexesEqualTheDatabase() {
    pagila.settle();
    pagila.assertIndex("films", FILMS);
    pagila.assertIndex("customers", CUSTOMERS);
  }

  @Test
  void aTransactionThatStartsEarlyCommitsLate() {
    try (Session early = pagila.db.begin()) {
      early.execute(
          "UPDATE actor SET last_name = 'EARLY' WHERE actor_id = 1; UPDATE payment SET amount = 77 WHERE customer_id = 1");
      pagila.change(
          "UPDATE film SET title = 'LATER' WHERE film_id = 1; UPDATE customer SET first_name = 'LATER' WHERE customer_id = 1");
      early.commit();
    }
  }

  @Test
  void aRowIsRenamedWhileItsNewLinkIsStillOnItsWay() {
    try (Session linking = pagila.db.begin()) {
      linking.execute("INSERT INTO film_actor VALUES (2, 2)");
      pagila.change("UPDATE actor SET first_name = 'BEFORE' WHERE actor_id = 2");
      linking.commit();
    }
    pagila.db.execute("INSERT INTO film_actor VALUES (3, 2)");
    pagila.db.execute("UPDATE actor SET first_name = 'AFTER' WHERE actor_id = 3");
  }

  @Test
  void childrenAndGrandchildrenMoveToOtherParents() {
    pagila.db.execute(
        """
        UPDATE city SET country_id = 1 WHERE city_id = 463;
        UPDATE address SET city_id = 1 WHERE address_id = 6;
        UPDATE payment SET customer_id = 4 WHERE customer_id = 3;
        UPDATE film_actor SET film_id = 257 WHERE film_id = 5\
        """);
  }

  @Test
  void onlyLinksAndChildrenChangeWhileNoGatewayRuns() {
    gateway.stop();
    pagila.db.execute(
        """
        DELETE FROM film_actor WHERE film_id = 6;
        UPDATE category SET name = 'Kids' WHERE name = 'Children';
        UPDATE country SET country = 'Bharat' WHERE country = 'India'\
        """);
    gateway = pagila.pgbell.start("run");
  }

  @Test
  void aRootIsDeletedWhileItsChildIsUpdated() {
    try (Session updating = pagila.db.begin()) {
      updating.execute(
          "UPDATE actor SET last_name = 'GONE' WHERE actor_id IN (SELECT actor_id FROM film_actor WHERE film_id = 14)");
      pagila.change(
          "DELETE FROM film_actor WHERE film_id = 14; DELETE FROM film_category WHERE film_id = 14; DELETE FROM film WHERE film_id = 14");
      updating.commit();
    }
  }

  @Test
  void eachOfTwoForeignKeysToOneTableIsFollowed() {
    pagila.change(
        "UPDATE film SET original_language_id = 2 WHERE film_id < 9; UPDATE film SET language_id = 2 WHERE film_id = 9");
    pagila.db.execute("UPDATE language SET name = 'Italiano' WHERE language_id = 2");
  }

  @Test
  void partitionsAreWrittenThroughTheParentAndDirectly() {
    pagila.db.execute(
        """
        INSERT INTO payment VALUES (90001, 10, 1, 1, 1.25, '2022-02-10');
        INSERT INTO payment_p2022_07 VALUES (90002, 11, 1, 1, 2.50, '2022-07-10');
        UPDATE payment SET payment_date = '2022-03-10' WHERE customer_id = 12\
        """);
  }

  @Test
  void aTableIsTruncatedAndAPartitionDetached() {
    pagila.db.execute(
        """
        TRUNCATE film_category;
        INSERT INTO film_category SELECT film_id, film_id % 16 + 1 FROM film WHERE film_id < 300;
        ALTER TABLE payment DETACH PARTITION payment_p2022_04\
        """);
  }

  @Test
  void keysAndRoutingValuesChange() {
    pagila.db.execute(
        """
        UPDATE film SET film_id = 5000 WHERE film_id = 20;
        UPDATE film SET rating = CASE WHEN rating = 'G' THEN 'R' ELSE 'G' END::mpaa_rating WHERE film_id BETWEEN 21 AND 60;
        UPDATE film SET rating = NULL WHERE film_id = 61;
        UPDATE country SET country_id = 500, country = 'Moved' WHERE country_id = 23\
        """);
  }

  @Test
  void awkwardValuesArrive() {
    pagila.change(
        """
        UPDATE film SET premiere = 'infinity', host = '10.0.0.1/8', runtime = '90 min', ages = '[6,12]', poster = '\\x01',
          studio = '(13.4,52.5)', extras = '{"cut": {"minutes": 3}}', budget = 7, code = 'AB', special_features = '{NULL,Trailers}'
        WHERE film_id = 100\
        """);
    pagila.change(
        "UPDATE film SET extras = '{\"cut\": 4}', budget = 7.25, description = repeat('long ', 4000000) WHERE film_id = 101");

    Map<String, JsonNode> expected = pagila.db.documents(FILMS);
    ((ObjectNode) expected.get("100"))
        .setAll(
            (ObjectNode)
                json(
                    """
                    {"premiere": "9999-12-31T23:59:59.999999", "host": "10.0.0.1", "runtime": "01:30:00", "ages": {"gte": 6, "lt": 13},
                     "studio": {"lon": 13.4, "lat": 52.5}, "code": "AB", "special_features": [null, "Trailers"]}\
                    """));
    pagila.assertIndex("films", expected);
    assertThat(pagila.find("films", "{'range': {'budget': {'gt': 7.2}}}")).containsExactly("101");

    pagila.db.execute(
        """
        UPDATE film SET premiere = NULL, host = NULL, ages = NULL, studio = NULL, code = NULL, description = 'short'
        WHERE film_id IN (100, 101)\
        """);
  }

  @Test
  void initProposesAFileThatRunsUnedited() {
    try (Deployment fresh = new Deployment()) {
      Pagila.load(fresh.db);
      Cli pgbell =
          fresh
              .pgbell
              .withEnv("DATABASE_URL", fresh.db.address().url())
              .withEnv("ELASTICSEARCH_URL", fresh.search.url().toString());
      String proposal = pgbell.ok("init", "film", "customer", "staff").out();
      fresh.configure(proposal.substring(proposal.indexOf("indexes:\n") + "indexes:\n".length()));
      pgbell.ok("run", "--migrate", "--once");

      JsonNode film = fresh.search.source("film", 1);
      assertThat(film.get("language").asString()).isEqualTo("English");
      assertThat(film.get("original_language").isNull()).isTrue();
      assertThat(film.get("categories")).isEqualTo(json("[\"Documentary\"]"));
      assertThat(film.at("/actors/0/last_name").asString()).isEqualTo("GUINESS");
      assertThat(fresh.search.count("film")).isEqualTo(1000);
      assertThat(fresh.search.source("customer", 1).at("/address/city/country").asString())
          .isEqualTo("Japan");
      assertThat(fresh.search.source("staff", 1).has("password")).isFalse();
      assertThat(proposal)
          .contains(
              "Left out: password, which looks like a secret",
              "columns: [payment_id, amount, payment_date]");
      assertThat(proposal.lines()).allMatch(line -> line.length() <= 100);
    }
  }
}
