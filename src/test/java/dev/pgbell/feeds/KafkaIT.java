package dev.pgbell.feeds;

import static dev.pgbell.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Command;
import dev.pgbell.testing.JarCli;
import dev.pgbell.testing.LocalKafka;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The table is foreign and nothing polls it, so only a message can bring a change. */
class KafkaIT extends RemoteProducts {
  @AutoClose private static LocalKafka kafka;

  private final String group = UUID.randomUUID().toString();

  @BeforeAll
  static void start() {
    kafka = LocalKafka.start();
  }

  @Test
  void theJarReadsEachFormOfMessageAndSkipsWhatItCannotRead() {
    String topic = kafka.createTopic(3);
    load(topic, "");
    Command gateway = new JarCli(sandbox).start("run");
    remote.execute(
        "UPDATE product SET name = 'changed' WHERE id <= 4; DELETE FROM product WHERE id IN (5, 6, 7); INSERT INTO product VALUES (30, 'new')");

    kafka.send(topic, "private-nonsense", null);
    kafka.send(topic, "{\"id\": ", null);
    kafka.send(topic, "1", "ignored");
    kafka.send(topic, "{\"id\": 2}", "{}");
    kafka.send(topic, null, "3");
    kafka.send(
        topic,
        null,
        "{\"op\": \"u\", \"before\": null, \"after\": {\"id\": 4, \"name\": \"not from here\"}, \"source\": {}}");
    kafka.send(topic, "{\"schema\": {\"type\": \"struct\"}, \"payload\": {\"id\": 5}}", null);
    kafka.send(
        topic,
        null,
        "{\"schema\": {}, \"payload\": {\"op\": \"d\", \"before\": {\"id\": 6}, \"after\": null}}");
    kafka.send(topic, "007", null);
    kafka.send(topic, "30", null);
    pgbell.ok("wait", "--timeout", "100s");
    assertInStep();
    assertThat(gateway.err())
        .contains("skipped", "[id bigint]", topic)
        .doesNotContain("private-nonsense");

    remote.execute("TRUNCATE product");
    kafka.send(topic, null, "{\"op\": \"t\", \"source\": {}}");
    eventually(this::assertInStep);
    gateway.stop().ok();
  }

  @Test
  void anOffsetIsCommittedOnlyAfterItsReference() {
    String topic = kafka.createTopic(1);
    load(topic, "group: " + group);
    Command gateway = pgbell.start("run");
    db.execute(
        """
        CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
        CREATE CONSTRAINT TRIGGER refuse AFTER INSERT ON pgbell.staging INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION refuse()\
        """);
    rename(remote, 1, "changed");
    kafka.send(topic, "1", null);
    eventually(
        () -> assertThat(pgbell.run("status").out()).contains("\"kafka\" is failing", "disk_full"));
    gateway.stop().ok();
    assertThat(kafka.committed(group)).isZero();

    db.execute("DROP TRIGGER refuse ON pgbell.staging");
    pgbell.ok("run", "--once");
    assertInStep();
    assertThat(kafka.committed(group)).isOne();
  }

  @Test
  void aNewGroupReplaysTheTopicAndDeletedMessagesAreMadeUpFor() throws Exception {
    String topic = kafka.createTopic(1);
    remote.execute("INSERT INTO product SELECT n, 'More' FROM generate_series(21, 3000) n");
    kafka.sendKeys(topic, remote.column("SELECT id FROM product"));
    load(topic, "");
    remote.execute("UPDATE product SET name = 'unannounced'");
    pgbell.ok("run", "--once");
    assertThat(nameOf(1)).isEqualTo("Product 1");

    load(topic, "group: " + group);
    assertInStep();

    rename(remote, 1, "expired unread");
    kafka.send(topic, "1", null);
    kafka
        .admin()
        .deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(3001)))
        .all()
        .get();
    pgbell.ok("run", "--once");
    assertInStep();
  }

  @Test
  void aBrokerThatIsAwayIsReportedAndOutlived() {
    String topic = kafka.createTopic(2);
    load(topic, "properties: {default.api.timeout.ms: 5000}");
    pgbell.start("run");
    kafka.stop();
    try {
      eventually(
          () -> assertThat(pgbell.run("status").out()).contains("no answer", "that Kafka is up"));
    } finally {
      kafka.restart();
    }
    rename(remote, 1, "after the outage");
    kafka.send(topic, "1", null);
    eventually(this::assertInStep);
    eventually(() -> assertThat(pgbell.run("status").out()).doesNotContain("is failing"));
  }

  @Test
  void credentialsWorkAndAreNeitherShownNorStored() {
    String topic = kafka.createTopic(1);
    String secret = kafka.password();
    logIn(topic, "password=\"" + secret + "\";");
    pgbell.ok("run", "--migrate", "--once");
    rename(remote, 1, "signed in");
    kafka.send(topic, "1", null);
    pgbell.ok("run", "--once");
    assertInStep();
    assertThat(pgbell.ok("migrate", "--sql").out() + db.text("SELECT plan FROM pgbell.definition"))
        .doesNotContain(secret, topic);

    logIn(topic, "password=\"" + secret + "-old\";");
    assertThat(pgbell.run("check").hasStatus(1).toString())
        .contains("Authentication failed", "credentials")
        .doesNotContain(secret);
    logIn(topic, "password=x s" + secret + ";");
    assertThat(pgbell.run("run", "--once").hasStatus(1).err())
        .contains("\"properties\"", "***")
        .doesNotContain(secret);
    logIn("absent", "password=\"" + secret + "\";");
    assertThat(pgbell.run("check").hasStatus(1).toString()).contains("no topic \"absent\"");

    configure(
        "product",
        "kafka: {brokers: '"
            + kafka.brokers()
            + "', topic: any, properties: {enable.auto.commit: true}}");
    assertThat(pgbell.run("check").hasStatus(2).toString()).contains("enable.auto.commit");
  }

  private void load(String topic, String more) {
    configure(
        "product", "kafka:", "  brokers: " + kafka.brokers(), "  topic: " + topic, "  " + more);
    pgbell.ok("run", "--migrate", "--once");
  }

  private void logIn(String topic, String password) {
    sandbox.write(
        "kafka.properties",
        "sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required username=\""
            + LocalKafka.USER
            + "\" "
            + password);
    configure(
        "product",
        "kafka:",
        "  brokers: " + kafka.securedBrokers(),
        "  topic: " + topic,
        "  properties_file: kafka.properties",
        "  properties: {security.protocol: SASL_PLAINTEXT, sasl.mechanism: PLAIN}");
  }
}
