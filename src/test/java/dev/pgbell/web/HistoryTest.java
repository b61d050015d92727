package dev.pgbell.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.report.Status;
import java.util.List;
import org.junit.jupiter.api.Test;

class HistoryTest {
  @Test
  void itKeepsAnHourInFewPointsAndLosesNoPeakOrOutage() {
    History history = new History();
    for (int second = 0; second <= 7200; second += 2) {
      Status.Index index =
          new Status.Index(
              "films", "live", 0, second == 5002 ? 40 : 0, 0, false, List.of(), List.of());
      Reading reading =
          new Reading(
              new Status(List.of(index), List.of()), List.of(), 1, second == 6004 ? "Away." : null);
      history.add(reading, second * 1000L, name -> 0);
    }
    assertThat(history.byIndex().get("films"))
        .hasSizeBetween(150, 220)
        .allMatch(point -> point.at() >= 3_600_000)
        .contains(
            new History.Point(5_002_000, 40.0, 0L, 0, 0),
            new History.Point(6_004_000, null, null, 0, 0));
  }
}
