package dev.pgbell.deliver;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FloorTest {
  final Floor floor = new Floor();

  @Test
  void aSweepIsNotLostToAClaimThatEndsBeforeItStarts() {
    floor.reach(500);
    assertThat(floor.sweepIfDue(100, true)).isTrue();
    floor.reach(900);

    assertThat(floor.next()).isEqualTo(100);
    floor.reach(300);
    assertThat(floor.next()).isEqualTo(300);
  }
}
