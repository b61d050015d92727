package dev.pgbell.store;

import dev.pgbell.postgres.Session;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * How far a polled column has been read. Each stretch of values is staged when it first shows, and
 * once more an overlap later, when its late commits have arrived. Values are compared only with
 * each other, so the source's clock need not agree with ours.
 *
 * @param settled values up to here are done with
 * @param pending values from there to here wait for their second look
 * @param pendingSince when {@code pending} was seen, by this database's clock
 * @param lookedAgain whether they have had it, and only wait for the source to move on
 * @param latest values up to here have had their first look
 */
public record PollMark(
    Instant settled,
    Instant pending,
    Instant pendingSince,
    boolean lookedAgain,
    Instant latest,
    Instant polledAt) {
  /** The values above {@code after}, and up to {@code upTo}. */
  public record Stretch(Instant after, Instant upTo) {}

  /** The highest value in the source, read between two moments of this database's clock. */
  public record Reading(Instant highest, Instant started, Instant ended) {}

  /** What a poll stages, and the mark that it leaves. */
  public record Step(List<Stretch> stretches, PollMark next) {}

  public static PollMark first(Reading reading, Duration overlap) {
    Instant highest = reading.highest();
    return new PollMark(
        highest.minus(overlap), highest, reading.ended(), false, highest, reading.started());
  }

  public Step advance(Reading reading, Duration overlap) {
    Instant highest = reading.highest();
    List<Stretch> stretches = new ArrayList<>();
    if (highest.isAfter(latest)) {
      stretches.add(new Stretch(latest, highest));
    }
    boolean due = !reading.started().isBefore(pendingSince.plus(overlap));
    // A source that shows nothing newer may be a copy that has not been refreshed yet.
    boolean movedOn = highest.isAfter(pending);
    if (due && (movedOn || !lookedAgain)) {
      stretches.add(new Stretch(settled, pending));
    }
    // The highest value falls when its row is deleted, or when the source is restored.
    return new Step(
        stretches,
        due && movedOn
            ? new PollMark(pending, highest, reading.ended(), false, highest, reading.started())
            : new PollMark(
                earlier(settled, highest),
                earlier(pending, highest),
                pendingSince,
                due,
                highest,
                reading.started()));
  }

  public static Optional<PollMark> find(Session session, String index, String column) {
    return session.first(
        "SELECT * FROM pgbell.poll_mark WHERE index_name = ? AND polled_column = ?",
        row ->
            new PollMark(
                row.instant("settled"),
                row.instant("pending"),
                row.instant("pending_since"),
                row.flag("looked_again"),
                row.instant("latest"),
                row.instant("polled_at")),
        index,
        column);
  }

  public void save(Session session, String index, String column) {
    session.update(
        "DELETE FROM pgbell.poll_mark WHERE index_name = ? AND polled_column = ?", index, column);
    session.update(
        "INSERT INTO pgbell.poll_mark VALUES (?, ?, ?::timestamptz, ?::timestamptz, ?::timestamptz, ?, ?::timestamptz, ?::timestamptz)",
        index,
        column,
        settled.toString(),
        pending.toString(),
        pendingSince.toString(),
        lookedAgain,
        latest.toString(),
        polledAt.toString());
  }

  private static Instant earlier(Instant first, Instant second) {
    return first.isBefore(second) ? first : second;
  }
}
