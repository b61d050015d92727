package dev.pgbell.benchmark;

import dev.pgbell.testing.LocalKafka;
import dev.pgbell.testing.Waiting;
import java.util.List;
import java.util.stream.IntStream;

/** Ids from a topic, against a drain from triggers. Each is timed from its writer's commit. */
final class KafkaRate implements Measurement {
  private static final String GROUP = "benchmark";

  @Override
  public String measure(Rig rig) {
    try (LocalKafka kafka = LocalKafka.start()) {
      String topic = kafka.createTopic(1);
      rig.installAndLoad(Workload.FLAT);
      rig.sandbox()
          .configure(
              Workload.FLAT.configuration()
                  + "    kafka: {brokers: \"%s\", topic: %s, group: %s, properties: {isolation.level: read_committed}}\n"
                      .formatted(kafka.brokers(), topic, GROUP));
      rig.startGateway();
      List<String> ids =
          IntStream.rangeClosed(1, rig.bulkUpdate()).mapToObj(String::valueOf).toList();
      rig.awaitDelivery();
      // Warms the broker and the gateway up.
      IntStream.range(0, Drain.WARM_UP_DRAINS).forEach(i -> feedRate(rig, kafka, topic, ids));
      Samples triggers = new Samples();
      Samples feed = new Samples();
      for (int i = 0; i < rig.repeats(); i++) {
        triggers.add(Drain.rate(rig));
        feed.add(feedRate(rig, kafka, topic, ids));
      }
      rig.checkIndex();
      rig.reset();
      return "%s, from triggers %s: %.2f"
          .formatted(feed.asRate(), triggers.asRate(), feed.median() / triggers.median());
    }
  }

  private static double feedRate(Rig rig, LocalKafka kafka, String topic, List<String> ids) {
    rig.settle();
    long consumed = kafka.committed(GROUP) + ids.size();
    Runnable commit = kafka.sendUncommitted(topic, ids);
    return ids.size()
        / Samples.seconds(() -> {
          commit.run();
          Waiting.await().until(() -> kafka.committed(GROUP) >= consumed);
          rig.awaitDelivery();
        });
  }
}
