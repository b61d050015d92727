package dev.pgbell.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.slf4j.event.EventRecordingLogger;
import org.slf4j.event.SubstituteLoggingEvent;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.helpers.SubstituteLogger;

class TroublesTest {
  final Deque<SubstituteLoggingEvent> events = new ArrayDeque<>();
  final AtomicLong nanos = new AtomicLong();
  final Troubles delivery =
      new Troubles(
          new EventRecordingLogger(new SubstituteLogger("test", events, false), events),
          nanos::get);
  final Troubles upkeep = delivery.share();

  @Test
  void oneOutageIsTwoLinesWhoeverMeetsIt() {
    delivery.report("films", "Cannot connect after 5003ms.");
    delivery.report("actors", "Cannot connect after 5001ms.");
    upkeep.report("films", "The connection broke.");
    pass(3600);
    delivery.report("films", "Cannot connect after 5017ms.");
    delivery.clear("films");
    delivery.clear("actors");
    assertThat(lines()).containsExactly("films: Cannot connect after 5003ms.");

    upkeep.clear("films");
    upkeep.clear("films");
    assertThat(lines())
        .containsExactly("films: Cannot connect after 5003ms.", "films: working again");
  }

  @Test
  void aNewCauseIsSaidOnceAndAnotherProblemAtOnce() {
    delivery.report("films", "Away.");
    delivery.report("actors", "A column\nis gone.");
    for (int i = 0; i < 10; i++) {
      pass(20);
      delivery.report("films", "Disk full.");
      delivery.report("films", "Away.");
    }
    assertThat(lines())
        .containsExactly("films: Away.", "actors: A column is gone.", "films: Disk full.");
  }

  @Test
  void aProblemThatComesAndGoesHasHealedWhenItStaysAway() {
    for (int i = 0; i < 100; i++) {
      delivery.report("films", "Overloaded.");
      delivery.clear("films");
      pass(1);
    }
    assertThat(lines())
        .containsExactly("films: Overloaded.", "films: working again", "films: Overloaded.");

    pass(30);
    upkeep.clear("anything");
    assertThat(lines()).hasSize(4).last().isEqualTo("films: working again");
  }

  private void pass(int seconds) {
    nanos.addAndGet(Duration.ofSeconds(seconds).toNanos());
  }

  private List<String> lines() {
    return events.stream()
        .map(event ->
            MessageFormatter.basicArrayFormat(event.getMessage(), event.getArgumentArray()))
        .toList();
  }
}
