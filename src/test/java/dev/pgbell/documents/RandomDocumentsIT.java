package dev.pgbell.documents;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgbell.testing.Database;
import dev.pgbell.testing.HttpProxy;
import dev.pgbell.testing.Options;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random schemas, definitions and histories. {@code -Dseeds=100} tries more, from {@code
 * -Dfirst.seed} on.
 */
class RandomDocumentsIT {
  @AutoClose private final Deployment deployment = new Deployment();
  private final Database db = deployment.db;
  private final HttpProxy proxy = deployment.sandbox.proxySearch();
  private final Map<String, Definition> indexes = new TreeMap<>();
  private History history;

  static LongStream seeds() {
    long first = Long.parseLong(Options.find("first.seed").orElse("1"));
    return LongStream.range(first, first + Long.parseLong(Options.find("seeds").orElse("5")));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void theIndexEqualsTheOracle(long seed) {
    start(seed);
    playAndCompare();
    if (seed % 3 == 0) {
      history.truncateAndRefill(db);
    }
    playAndCompare();
    playAndCompare();
  }

  @Test
  void itFailsWithoutTheTriggerOfOneEmbed() {
    start(1);
    // A dropped trigger would be noticed and reported, so this one stays and stages nothing.
    gut(
        "SELECT 'capture_' || id || '_1' FROM pgbell.definition WHERE index_name = 'joined'",
        "RETURN NULL");
    assertThatThrownBy(this::playManyRounds)
        .hasMessageMatching("(?s)joined: \\d+ documents differ.*");
  }

  @Test
  void itFailsWhenRowVersionsDoNotGrow() {
    start(1);
    gut("SELECT 'stamp_' || id FROM pgbell.definition WHERE index_name = 'stamped'", "RETURN NEW");
    assertThatThrownBy(this::playManyRounds)
        .hasMessageMatching("(?s)stamped: \\d+ documents differ.*");
  }

  @Test
  void itFailsWhenSnapshotPositionsDoNotGrow() {
    db.execute(
        """
        CREATE FUNCTION pg_current_snapshot() RETURNS pg_snapshot LANGUAGE plpgsql STABLE AS $$ BEGIN
          RETURN CASE WHEN current_query() ~ 'version_offset AS size' THEN '3:3:' ELSE pg_catalog.pg_current_snapshot() END;
        END $$;
        ALTER ROLE CURRENT_USER SET search_path = public, pg_catalog\
        """);
    start(1);
    assertThatThrownBy(this::playManyRounds)
        .hasMessageMatching("(?s)(joined|other): \\d+ documents differ.*");
  }

  private void start(long seed) {
    // Neighbouring seeds would give a Random much the same first numbers.
    Random random = new Random(new SplittableRandom(seed).nextLong());
    Schema schema = Schema.random(random);
    history = new History(schema, random);
    List.of("joined", "other", "stamped")
        .forEach(name -> indexes.put(name, new Definition(schema, random, name.equals("stamped"))));
    db.execute(schema.sql());
    history.fill(db);
    deployment.serve(
        indexes.entrySet().stream()
            .map(index -> index.getKey() + ": " + index.getValue().yaml())
            .collect(Collectors.joining("\n")));
  }

  /** Writers race, so one round need not leave the gap that a missing rule opens. */
  private void playManyRounds() {
    IntStream.range(0, 15).forEach(round -> playAndCompare());
  }

  private void playAndCompare() {
    history.play(db);
    deployment.settle();
    compare();
    resendEveryWrite();
    compare();
  }

  private void compare() {
    indexes.forEach((name, definition) ->
        deployment.assertIndex(
            name, definition.documents(table -> db.rows("TABLE " + table.name()))));
  }

  /** The worst that a network can do: each write arrives again, and the oldest last. */
  private void resendEveryWrite() {
    List<HttpProxy.Request> requests = new ArrayList<>(proxy.requests());
    Collections.reverse(requests);
    requests.stream()
        .filter(HttpProxy.Request::isBulk)
        .collect(
            Collectors.groupingBy(
                HttpProxy.Request::path,
                Collectors.mapping(HttpProxy.Request::body, Collectors.joining())))
        .forEach((path, body) -> deployment.search.request("POST", path, body).ok());
  }

  private void gut(String nameQuery, String body) {
    db.execute(
        "CREATE OR REPLACE FUNCTION pgbell.%s() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN %s; END'"
            .formatted(db.text(nameQuery), body));
  }
}
