package dev.pgbell.testing;

import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.Future;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;

/**
 * A real Kafka broker inside this JVM, on loopback. One port is open, and one asks for a password.
 */
public final class LocalKafka implements AutoCloseable {
  public static final String USER = "gateway";

  private final Path folder = Scratch.newFolder("kafka");
  private final String brokers = "127.0.0.1:" + Scratch.freePort();
  private final String securedBrokers = "127.0.0.1:" + Scratch.freePort();
  private final String controller = "127.0.0.1:" + Scratch.freePort();
  private final String password = UUID.randomUUID().toString().replace("-", "");
  private final Resources resources = new Resources();
  private final Admin admin;
  private final KafkaProducer<String, String> producer;
  private KafkaRaftServer running;

  private LocalKafka() {
    resources.add(() -> Scratch.delete(folder));
    Unchecked.run(() ->
        new Formatter()
            .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
            .setNodeId(1)
            .setClusterId(Uuid.randomUuid().toString())
            .setControllerListenerName("CONTROLLER")
            .setMetadataLogDirectory(folder.toString())
            .addDirectory(folder.toString())
            .run());
    restart();
    resources.add(this::stop);
    admin = resources.add(Admin.create(Map.of("bootstrap.servers", brokers)));
    producer = resources.add(producer(Map.of()));
  }

  public static LocalKafka start() {
    return Scratch.closeAtExit(new LocalKafka());
  }

  public String brokers() {
    return brokers;
  }

  /** Takes {@link #USER} and {@link #password} by SASL PLAIN. */
  public String securedBrokers() {
    return securedBrokers;
  }

  public String password() {
    return password;
  }

  public Admin admin() {
    return admin;
  }

  /** Returns the new topic's name. */
  public String createTopic(int partitions) {
    String topic = "topic-" + UUID.randomUUID();
    Unchecked.get(
        () -> admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1))).all().get());
    return topic;
  }

  /** Returns once the broker has the message. Either part may be null. */
  public void send(String topic, String key, String value) {
    Unchecked.get(() -> producer.send(new ProducerRecord<>(topic, key, value)).get());
  }

  /** A message with no value for each key, as fast as the broker takes them. */
  public void sendKeys(String topic, List<String> keys) {
    sendKeys(producer, topic, keys);
  }

  /** As {@link #sendKeys}, in a transaction that the result commits. */
  public Runnable sendUncommitted(String topic, List<String> keys) {
    KafkaProducer<String, String> sender =
        resources.add(producer(Map.of("transactional.id", topic)));
    sender.initTransactions();
    sender.beginTransaction();
    sendKeys(sender, topic, keys);
    return sender::commitTransaction;
  }

  private static void sendKeys(
      KafkaProducer<String, String> sender, String topic, List<String> keys) {
    List<Future<?>> sent =
        keys.stream()
            .<Future<?>>map(key -> sender.send(new ProducerRecord<>(topic, key, null)))
            .toList();
    sent.forEach(message -> Unchecked.get(message::get));
  }

  private KafkaProducer<String, String> producer(Map<String, Object> more) {
    Map<String, Object> settings = new HashMap<>(more);
    settings.putAll(
        Map.of("bootstrap.servers", brokers, "compression.type", "zstd", "batch.size", 1 << 18));
    return new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
  }

  /** How many messages a group has committed, over all partitions. */
  public long committed(String group) {
    return Unchecked.get(
            () -> admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata().get())
        .values()
        .stream()
        .mapToLong(OffsetAndMetadata::offset)
        .sum();
  }

  /** Stops the broker if it runs, and starts it with the same ports and data. */
  public synchronized void restart() {
    stop();
    Properties settings = new Properties();
    Unchecked.run(() ->
        settings.load(
            new StringReader(
                """
                process.roles=broker,controller
                node.id=1
                log.dirs=%s
                listeners=PLAINTEXT://%s,SASL_PLAINTEXT://%s,CONTROLLER://%s
                controller.quorum.voters=1@%4$s
                controller.listener.names=CONTROLLER
                listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT
                sasl.enabled.mechanisms=PLAIN
                listener.name.sasl_plaintext.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_%s="%s";
                offsets.topic.replication.factor=1
                offsets.topic.num.partitions=1
                transaction.state.log.replication.factor=1
                transaction.state.log.min.isr=1
                transaction.state.log.num.partitions=1
                group.initial.rebalance.delay.ms=0
                log.cleaner.dedupe.buffer.size=2097152
                """
                    .formatted(folder, brokers, securedBrokers, controller, USER, password))));
    running = new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
    running.startup();
  }

  public synchronized void stop() {
    if (running != null) {
      running.shutdown();
      running.awaitShutdown();
      running = null;
    }
  }

  @Override
  public void close() {
    resources.close();
  }
}
