package dev.pgbell.capture;

import dev.pgbell.config.KafkaConfig;
import dev.pgbell.spi.PgbellException;
import dev.pgbell.store.Generations;
import dev.pgbell.support.Backoff;
import dev.pgbell.support.Deadline;
import dev.pgbell.support.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.InvalidOffsetException;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stages the documents that a topic's messages name. Offsets are committed after the references,
 * and any failure starts a new consumer from them, so a message may count twice but is never lost.
 */
final class KafkaFeed implements Feed {
  private static final Logger LOG = LoggerFactory.getLogger(KafkaFeed.class);

  /** Polling brokers that are away looks like polling a quiet topic, so they are asked outright. */
  private static final Duration PROBE_EVERY = Duration.ofSeconds(10);

  private final FedIndex fed;
  private final KafkaConfig config;
  private final KafkaClients clients;
  private final String prefix;

  private interface Work {
    void run(KafkaConsumer<byte[], byte[]> consumer) throws InterruptedException;
  }

  KafkaFeed(FedIndex fed, KafkaConfig config, String prefix) {
    this.fed = fed;
    this.config = config;
    this.clients = new KafkaClients(config);
    this.prefix = prefix;
  }

  @Override
  public String index() {
    return fed.name();
  }

  @Override
  public String name() {
    return "kafka";
  }

  @Override
  public void follow(Runnable working) throws InterruptedException {
    withConsumer(
        group(),
        consumer -> {
          consumer.subscribe(config.topics());
          Deadline nextProbe = Deadline.now();
          try {
            while (true) {
              if (nextProbe.hasPassed()) {
                var _ = endOffsets(consumer);
                nextProbe = Deadline.after(PROBE_EVERY);
              }
              consume(consumer);
              if (!consumer.assignment().isEmpty() || consumer.groupMetadata().generationId() > 0) {
                working.run();
              }
            }
          } catch (RebalanceInProgressException | CommitFailedException e) {
            LOG.debug("{}: the partitions moved, so some messages are read again", index());
          }
        });
  }

  @Override
  public void catchUp(Deadline giveUp) throws InterruptedException {
    withConsumer(
        group(),
        consumer -> {
          Map<TopicPartition, Long> ends = endOffsets(consumer);
          for (Backoff backoff = Backoff.forPolling();
              unread(consumer, ends) > 0;
              backoff.pause()) {
            if (giveUp.hasPassed()) {
              throw new PgbellException(
                  "Messages of "
                      + config
                      + " have not been read. Is a gateway running? See `pgbell status`.");
            }
          }
        });
  }

  @Override
  public void check() {
    try (KafkaConsumer<byte[], byte[]> consumer = clients.open(null)) {
      var _ = endOffsets(consumer);
    } catch (KafkaException e) {
      throw clients.explain(e);
    }
  }

  private void consume(KafkaConsumer<byte[], byte[]> consumer) {
    ConsumerRecords<byte[], byte[]> records;
    try {
      records = consumer.poll(Duration.ofSeconds(1));
    } catch (InvalidOffsetException e) {
      rewind(consumer, e);
      return;
    }
    if (!records.isEmpty()) {
      KafkaBatch.stage(fed, records);
    }
    if (!records.nextOffsets().isEmpty()) {
      consumer.commitSync(records.nextOffsets());
    }
  }

  /** The group is new, or its place is gone. A reconcile stands in for what Kafka has deleted. */
  private void rewind(KafkaConsumer<byte[], byte[]> consumer, InvalidOffsetException lost) {
    Map<TopicPartition, OffsetAndMetadata> starts = new HashMap<>();
    consumer
        .beginningOffsets(lost.partitions())
        .forEach((partition, offset) -> starts.put(partition, new OffsetAndMetadata(offset)));
    if (lost instanceof OffsetOutOfRangeException
        || starts.values().stream().anyMatch(start -> start.offset() > 0)) {
      LOG.info(
          "{}: Kafka has deleted messages that this group never read, so the index is reconciled",
          index());
      fed.database().change(fed::reconcile);
    }
    starts.forEach(consumer::seek);
    consumer.commitSync(starts);
  }

  private Map<TopicPartition, Long> endOffsets(KafkaConsumer<byte[], byte[]> consumer) {
    List<TopicPartition> partitions = new ArrayList<>();
    for (String topic : config.topics()) {
      List<PartitionInfo> found = consumer.partitionsFor(topic);
      if (found.isEmpty()) {
        throw new PgbellException(
            "Kafka has no topic \"" + topic + "\". Create it, or correct \"topic\".");
      }
      found.forEach(partition -> partitions.add(new TopicPartition(topic, partition.partition())));
    }
    return consumer.endOffsets(partitions);
  }

  private static long unread(
      KafkaConsumer<byte[], byte[]> consumer, Map<TopicPartition, Long> ends) {
    Map<TopicPartition, OffsetAndMetadata> committed = consumer.committed(ends.keySet());
    return ends.entrySet().stream()
        .mapToLong(end ->
            Math.max(
                0,
                end.getValue()
                    - Optional.ofNullable(committed.get(end.getKey()))
                        .map(OffsetAndMetadata::offset)
                        .orElse(0L)))
        .sum();
  }

  /** Environments that shared a group would each get only some of the messages. */
  private String group() {
    return config.group() != null
        ? config.group()
        : "pgbell."
            + prefix
            + index()
            + "."
            + fed.database().ask(Generations::owner).replaceAll("[^\\w-]", ".");
  }

  private void withConsumer(String group, Work work) throws InterruptedException {
    try {
      KafkaConsumer<byte[], byte[]> consumer = clients.open(group);
      try {
        work.run(consumer);
      } finally {
        // Closing while interrupted would not leave the group, which would then wait for this
        // member.
        Threads.despiteInterrupt(() -> consumer.close(CloseOptions.timeout(Duration.ofSeconds(3))));
      }
    } catch (InterruptException e) {
      throw new InterruptedException();
    } catch (KafkaException e) {
      throw clients.explain(e);
    }
  }
}
