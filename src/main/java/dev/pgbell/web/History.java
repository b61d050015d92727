package dev.pgbell.web;

import dev.pgbell.report.Status;
import dev.pgbell.support.Lists;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The last hour of each index's figures, for the charts. Older points are kept further apart. */
final class History {
  private static final long KEPT_MILLIS = Duration.ofHours(1).toMillis();
  private static final long DETAILED_MILLIS = Duration.ofMinutes(3).toMillis();
  private static final long SPARSE_MILLIS = Duration.ofSeconds(30).toMillis();

  /**
   * One reading. The figures are null where the database could not be read.
   *
   * @param sent documents that this gateway has sent since it started
   * @param loaded documents in the generation that is being loaded
   */
  record Point(long at, @Nullable Double lag, @Nullable Long backlog, long sent, long loaded) {}

  private final Map<String, List<Point>> points = new HashMap<>();

  synchronized void add(Reading reading, long now, ToLongFunction<String> sent) {
    points.keySet().retainAll(Lists.map(reading.status().indexes(), Status.Index::name));
    boolean known = reading.trouble() == null;
    for (Status.Index index : reading.status().indexes()) {
      List<Point> series = thinned(points.getOrDefault(index.name(), List.of()), now);
      series.add(
          new Point(
              now,
              known ? index.lagSeconds() : null,
              known ? index.backlog() : null,
              sent.applyAsLong(index.name()),
              index.loading().map(Status.Part::loaded).orElse(0L)));
      points.put(index.name(), series);
    }
  }

  synchronized Map<String, List<Point>> byIndex() {
    return Map.copyOf(points);
  }

  /** Of the old points in one stretch, the one with the most lag stays, so that no peak is lost. */
  private static List<Point> thinned(List<Point> series, long now) {
    List<Point> kept = new ArrayList<>();
    for (Point point : series) {
      long age = now - point.at();
      if (age > DETAILED_MILLIS
          && !kept.isEmpty()
          && kept.getLast().at() / SPARSE_MILLIS == point.at() / SPARSE_MILLIS) {
        if (severity(point) > severity(kept.getLast())) {
          kept.set(kept.size() - 1, point);
        }
      } else if (age >= 0 && age <= KEPT_MILLIS) {
        kept.add(point);
      }
    }
    return kept;
  }

  private static double severity(Point point) {
    return Objects.requireNonNullElse(point.lag(), Double.MAX_VALUE);
  }
}
