package dev.pgbell.deliver;

import dev.pgbell.document.Outlet;
import dev.pgbell.plan.KeyRange;
import dev.pgbell.postgres.Session;
import dev.pgbell.store.Generation;
import dev.pgbell.store.Generations;
import dev.pgbell.store.Reference;
import java.time.Duration;

/** Cuts the start of a key range into ranges that each fill a batch, and stages the rest uncut. */
final class Splitter {
  private static final int RANGES_AT_ONCE = 24;

  /** Under a rate limit, one second's worth is cut at a time, so a resumed load does not burst. */
  private static final int RANGES_PER_SECOND = 4;

  private Splitter() {}

  static void split(Session session, Outlet outlet, KeyRange whole, FollowUps followUps) {
    Integer rate = outlet.generation().rate();
    int rows = outlet.reader().measure(session, whole);
    if (Generations.all(session).stream().anyMatch(Generation::serving)) {
      rows = Math.min(rows, Pace.LARGEST_BATCH);
    }
    if (rate != null) {
      rows = Math.clamp(rate / RANGES_PER_SECOND, 1, rows);
    }
    Duration step = rate == null ? Duration.ZERO : Duration.ofSeconds(rows).dividedBy(rate);
    Duration delay = Duration.ZERO;
    KeyRange rest = whole;
    for (int cut = 0; cut < RANGES_AT_ONCE && delay.toSeconds() < 1; cut++) {
      KeyRange range = outlet.reader().firstRows(session, rest, rows);
      delay = delay.plus(step);
      followUps.addRange(Reference.Kind.RANGE, range, delay);
      if (range.equals(rest)) {
        return;
      }
      rest = rest.above(range.upTo());
    }
    followUps.addRange(Reference.Kind.SPLIT, rest, delay);
  }
}
