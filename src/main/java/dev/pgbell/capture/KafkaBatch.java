package dev.pgbell.capture;

import dev.pgbell.document.Outlet;
import dev.pgbell.plan.Plan;
import dev.pgbell.postgres.DatabaseException;
import dev.pgbell.postgres.Session;
import dev.pgbell.support.Lists;
import dev.pgbell.support.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns messages into references, in one transaction. Those that name no document are skipped. */
final class KafkaBatch {
  private static final Logger LOG = LoggerFactory.getLogger(KafkaBatch.class);

  /** One of the keys that a message names. */
  private record Named(ConsumerRecord<byte[], byte[]> message, List<String> key) {}

  private final Session session;
  private final Set<String> ids = new LinkedHashSet<>();
  private final Set<ConsumerRecord<byte[], byte[]>> skipped = new LinkedHashSet<>();
  private boolean truncated;

  private KafkaBatch(Session session) {
    this.session = session;
  }

  static void stage(FedIndex index, Iterable<ConsumerRecord<byte[], byte[]>> messages) {
    index.database().change(session -> new KafkaBatch(session).stageFor(index, messages));
  }

  private void stageFor(FedIndex index, Iterable<ConsumerRecord<byte[], byte[]>> messages) {
    List<Outlet> generations = index.generations(session);
    Set<Long> definitions = new HashSet<>();
    for (Outlet outlet : generations) {
      if (definitions.add(outlet.generation().definition())) {
        read(outlet, messages);
      }
    }
    if (!ids.isEmpty()) {
      session.update("SELECT pgbell.resync(?, ?::text[])", index.name(), ids);
    }
    if (truncated) {
      index.reconcile(session);
    }
    // What a message holds may be private, so only its place is logged.
    skipped.stream()
        .findFirst()
        .ifPresent(first ->
            LOG.warn(
                "{}: skipped {} with no key of the form {}, such as offset {} in partition {} of {}",
                index.name(),
                Words.count(skipped.size(), "message"),
                describe(generations.getFirst().plan()),
                first.offset(),
                first.partition(),
                first.topic()));
  }

  private void read(Outlet outlet, Iterable<ConsumerRecord<byte[], byte[]>> messages) {
    List<Named> named = new ArrayList<>();
    for (ConsumerRecord<byte[], byte[]> record : messages) {
      Message message =
          Message.read(record.key(), record.value(), outlet.plan().key(), outlet.plan().idFormat());
      message.keys().forEach(key -> named.add(new Named(record, key)));
      truncated |= message.everything();
      if (!message.isReadable()) {
        skipped.add(record);
      }
    }
    spell(outlet, named);
  }

  /** A deleted row's document is found only under the id that PostgreSQL's spelling gave it. */
  private void spell(Outlet outlet, List<Named> named) {
    try {
      ids.addAll(
          session.peek(
              outlet.keys().preamble() + outlet.keys().spelled(Lists.map(named, Named::key)),
              row -> outlet.plan().idFormat().format(row.texts("key"))));
    } catch (DatabaseException e) {
      if (!e.isCausedByData()) {
        throw e;
      }
      if (named.size() == 1) {
        skipped.add(named.getFirst().message());
      } else {
        Lists.halves(named).forEach(half -> spell(outlet, half));
      }
    }
  }

  private static String describe(Plan plan) {
    return Lists.map(plan.key(), column -> column.name() + " " + column.type()).toString();
  }
}
