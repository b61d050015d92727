package dev.pgbell.documents;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pgbell.testing.LocalPostgres;
import dev.pgbell.testing.Servers;
import dev.pgbell.testing.Session;
import dev.pgbell.testing.Waiting;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Tables that are more than plain, and writes that are more than plain. */
class TablesIT {
  private static final String OWNERS =
      """
      owners:
        table: owner
        embed:
          events: {table: event, join: {id: owner_id}, value: what}
      """;
  private static final String EVENTS =
      "events: {table: event, key: id, columns: [id, owner_id, what], version: row_version}\n";

  @Test
  void partitionsAreWrittenAddedTruncatedDetachedAndDropped() {
    try (Deployment deployment = new Deployment()) {
      createPartitions(deployment);
      deployment.serve(OWNERS + EVENTS);
      assertFollowed(
          deployment,
          "INSERT INTO event_a VALUES (2, 1, 'direct'); UPDATE event SET id = 11, owner_id = 2 WHERE id = 1",
          "CREATE TABLE event_c PARTITION OF event FOR VALUES FROM (20) TO (30); INSERT INTO event VALUES (20, 1, 'new')",
          """
          CREATE TABLE event_d (what text, id int NOT NULL, row_version bigint DEFAULT 0, owner_id int);
          INSERT INTO event_d (id, owner_id, what) VALUES (30, 2, 'brought along');
          ALTER TABLE event ATTACH PARTITION event_d FOR VALUES FROM (30) TO (40)\
          """,
          "UPDATE event_d SET what = 'attached'; UPDATE event_b1 SET what = 'two levels down'",
          "TRUNCATE event_b1",
          "ALTER TABLE event DETACH PARTITION event_d CONCURRENTLY",
          "UPDATE event_d SET what = 'while away'; ALTER TABLE event ATTACH PARTITION event_d FOR VALUES FROM (30) TO (40)",
          "DROP TABLE event_c",
          "TRUNCATE event; INSERT INTO event VALUES (2, 2, 'after')");
    }
  }

  @Test
  void inheritingTablesAreWrittenAddedAndTakenAway() {
    try (Deployment deployment = new Deployment()) {
      deployment.db.execute(
          """
          CREATE TABLE owner (id int PRIMARY KEY);
          CREATE TABLE event (id int PRIMARY KEY, owner_id int, what text);
          CREATE TABLE alarm (level int) INHERITS (event);
          INSERT INTO owner VALUES (1), (2);
          INSERT INTO event VALUES (1, 1, 'parent');
          INSERT INTO alarm VALUES (2, 1, 'child', 9)\
          """);
      deployment.serve(OWNERS + EVENTS);
      assertFollowed(
          deployment,
          "INSERT INTO alarm VALUES (3, 2, 'direct'); UPDATE event SET what = 'through the parent' WHERE id = 2",
          "WITH moved AS (DELETE FROM ONLY event RETURNING *) INSERT INTO alarm SELECT id, 2, 'moved' FROM moved",
          "CREATE TABLE fire () INHERITS (alarm); INSERT INTO fire VALUES (4, 1, 'before its trigger')",
          "UPDATE fire SET what = 'after its trigger'",
          "TRUNCATE ONLY alarm",
          "ALTER TABLE fire NO INHERIT alarm",
          "UPDATE fire SET what = 'while away'; ALTER TABLE fire INHERIT event",
          "DROP TABLE fire");
    }
  }

  @Test
  void foreignKeysCascadeAndEveryKindOfStatementCounts() {
    try (Deployment deployment = new Deployment()) {
      deployment.db.execute(
          """
          CREATE TABLE owner (id int PRIMARY KEY);
          CREATE TABLE event (id int PRIMARY KEY, owner_id int REFERENCES owner ON UPDATE CASCADE ON DELETE CASCADE, what text);
          INSERT INTO owner VALUES (1), (2), (3)\
          """);
      deployment.serve(OWNERS + EVENTS);
      deployment
          .db
          .session()
          .copy("COPY event (id, owner_id, what) FROM STDIN", "1\t1\ta\n2\t2\tb\n3\t3\tc\n");
      assertFollowed(
          deployment,
          "UPDATE owner SET id = 4 WHERE id = 1; DELETE FROM owner WHERE id = 2",
          "INSERT INTO event VALUES (3, 4, 'upsert') ON CONFLICT (id) DO UPDATE SET owner_id = excluded.owner_id",
          "TRUNCATE owner CASCADE");
    }
  }

  @Test
  void writesArriveByLogicalReplication() {
    try (LocalPostgres server =
            LocalPostgres.start(
                Map.of("wal_level", "logical", "wal_retrieve_retry_interval", "100ms"));
        Deployment publisher = new Deployment(Servers.shared().with(server));
        Deployment subscriber = new Deployment(Servers.shared().with(server));
        Session admin = subscriber.db.superuser()) {
      createPartitions(publisher);
      createPartitions(subscriber);
      subscriber.db.execute("TRUNCATE owner, event");
      subscriber.serve(OWNERS + EVENTS);
      publisher.db.execute("CREATE PUBLICATION feed FOR TABLE owner, event");
      // A subscription to its own server cannot make the slot itself.
      publisher
          .db
          .superuser()
          .execute("SELECT pg_create_logical_replication_slot('feed', 'pgoutput')");
      admin.execute(
          "CREATE SUBSCRIPTION feed CONNECTION '%s' PUBLICATION feed WITH (create_slot = false)"
              .formatted(server.superuser().in(publisher.db.address().database()).url()));

      String rows =
          "SELECT id, owner_id, what FROM event UNION ALL SELECT id, 0, '' FROM owner ORDER BY 1, 2";
      for (String write :
          List.of(
              "INSERT INTO event VALUES (2, 2, 'inserted')",
              "UPDATE event SET id = 12, owner_id = 1 WHERE id = 2; UPDATE event SET what = 'updated' WHERE id = 1; DELETE FROM owner WHERE id = 2",
              "TRUNCATE event")) {
        publisher.db.execute(write);
        Waiting.await().until(() -> subscriber.db.rows(rows).equals(publisher.db.rows(rows)));
        assertCurrent(subscriber);
      }
      admin.execute("DROP SUBSCRIPTION feed");
    }
  }

  @Test
  void aVirtualColumnIsFollowedAsAFieldAndRefusedInAJoin() {
    try (Deployment deployment = new Deployment()) {
      assumeTrue(
          deployment.db.number("SHOW server_version_num") >= 180000,
          "Virtual columns came with PostgreSQL 18");
      deployment.db.execute(
          """
          CREATE TABLE owner (id int PRIMARY KEY);
          CREATE TABLE event (id int PRIMARY KEY, data jsonb, what text GENERATED ALWAYS AS (data ->> 'what') VIRTUAL,
                              owner_id int GENERATED ALWAYS AS ((data -> 'owner')::int) VIRTUAL);
          INSERT INTO event VALUES (1, '{"what": "old"}')\
          """);
      deployment.serve(EVENTS);
      deployment.change("UPDATE event SET data = '{\"what\": \"new\"}'");
      deployment.assertIndex("events", "SELECT id, to_jsonb(event) - 'data' FROM event");

      deployment.configure(OWNERS);
      assertThat(deployment.pgbell.run("migrate").hasStatus(2).err())
          .contains("owner_id", "STORED");
    }
  }

  private static void createPartitions(Deployment deployment) {
    deployment.db.execute(
        """
        CREATE TABLE owner (id int PRIMARY KEY);
        CREATE TABLE event (id int PRIMARY KEY, owner_id int, what text) PARTITION BY RANGE (id);
        CREATE TABLE event_a PARTITION OF event FOR VALUES FROM (0) TO (10);
        CREATE TABLE event_b PARTITION OF event FOR VALUES FROM (10) TO (20) PARTITION BY RANGE (id);
        CREATE TABLE event_b1 PARTITION OF event_b DEFAULT;
        INSERT INTO owner VALUES (1), (2);
        INSERT INTO event VALUES (1, 1, 'first')\
        """);
  }

  private static void assertFollowed(Deployment deployment, String... changes) {
    for (String change : changes) {
      deployment.db.execute(change);
      assertThatCode(() -> assertCurrent(deployment)).as(change).doesNotThrowAnyException();
    }
  }

  private static void assertCurrent(Deployment deployment) {
    deployment.settle();
    deployment.assertIndex("events", "SELECT id, to_jsonb(event) FROM event");
    deployment.assertIndex(
        "owners",
        """
        SELECT id, jsonb_build_object('id', id, 'events', ARRAY(SELECT what FROM event WHERE owner_id = owner.id ORDER BY event.id))
        FROM owner\
        """);
  }
}
