package dev.pgbell.web;

import dev.pgbell.deliver.Delivery;
import dev.pgbell.report.Status;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Counters of this gateway's work, and gauges of what the database says about all gateways' work.
 */
final class Metrics {
  private static final Duration[] LAG_BUCKETS =
      LongStream.of(5, 10, 25, 50, 100, 250, 500, 1000, 2500, 10_000, 60_000, 600_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  private record Work(Counter sent, Counter conflicts, Counter errors, Timer lag) {}

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Map<String, Work> work = new ConcurrentHashMap<>();
  private final Map<String, MultiGauge> gauges = new HashMap<>();

  Metrics() {
    new JvmMemoryMetrics().bindTo(registry);
  }

  void record(Delivery delivery) {
    Work meters = workOn(delivery.index());
    meters.sent().increment(delivery.sent());
    meters.conflicts().increment(delivery.conflicts());
    meters.errors().increment(delivery.failed() ? 1 : 0);
    delivery.lags().forEach(meters.lag()::record);
  }

  long sent(String index) {
    return (long) workOn(index).sent().count();
  }

  /** While the database cannot be read, what it last said is left out rather than repeated. */
  synchronized String scrape(Reading reading, Verdict verdict) {
    boolean known = reading.trouble() == null;
    List<Status.Index> indexes = known ? reading.status().indexes() : List.of();
    // A counter that first appears above zero would show no increase.
    indexes.forEach(index -> workOn(index.name()));

    overall("healthy", "1 while /health answers 200", Optional.of(bit(verdict.healthy())));
    overall(
        "status.readable",
        "1 if the gateway has started and can read PostgreSQL",
        Optional.of(bit(known)));
    overall(
        "gateways",
        "Gateways that are alive",
        known ? Optional.of(reading.status().gateways().size()) : Optional.empty());
    each(
        indexes,
        "backlog.references",
        "References that wait for delivery",
        index -> Optional.of(index.backlog()));
    each(
        indexes,
        "oldest.reference.age.seconds",
        "How long the oldest change has waited",
        index -> Optional.of(index.lagSeconds()));
    each(
        indexes,
        "parked.documents",
        "Documents that could not be indexed",
        index -> Optional.of(index.parked()));
    each(
        indexes,
        "index.failing",
        "1 while delivery to the index fails",
        index -> Optional.of(bit(index.state().equals("failing"))));
    each(
        indexes,
        "rebuild.needed",
        "1 if the file or its tables differ from what is served",
        index -> Optional.of(bit(index.rebuildNeeded())));
    each(
        indexes,
        "rebuild.progress.ratio",
        "The estimated share that has been loaded, during a load",
        index ->
            index.loading().map(part -> part.loaded() / Math.max(1.0, (double) part.expected())));
    each(
        indexes,
        "verify.age.seconds",
        "Time since the index was compared with the database",
        index -> serving(index).map(Status.Part::verifiedSecondsAgo));
    each(
        indexes,
        "verify.differences",
        "What that comparison found",
        index -> serving(index).map(Status.Part::verifyFound));
    return registry.scrape();
  }

  private Work workOn(String index) {
    return work.computeIfAbsent(
        index,
        name ->
            new Work(
                counter(
                    name,
                    "documents.sent",
                    "Writes and deletes in the batches that this gateway delivered"),
                counter(name, "conflicts", "Writes that met a higher version, and were read again"),
                counter(
                    name,
                    "delivery.errors",
                    "Batches that failed, and were kept to be tried again"),
                Timer.builder("pgbell.delivery.lag")
                    .description("Time from the write of a row to its delivery")
                    .tag("index", name)
                    .serviceLevelObjectives(LAG_BUCKETS)
                    .register(registry)));
  }

  private Counter counter(String index, String name, String help) {
    return Counter.builder("pgbell." + name)
        .description(help)
        .tag("index", index)
        .register(registry);
  }

  private void overall(String name, String help, Optional<Number> value) {
    set(name, help, value.stream().map(number -> MultiGauge.Row.of(Tags.empty(), number)));
  }

  private void each(
      List<Status.Index> indexes,
      String name,
      String help,
      Function<Status.Index, Optional<Number>> value) {
    set(
        name,
        help,
        indexes.stream()
            .flatMap(index ->
                value.apply(index).stream()
                    .map(number -> MultiGauge.Row.of(Tags.of("index", index.name()), number))));
  }

  private void set(String name, String help, Stream<MultiGauge.Row<Number>> rows) {
    gauges
        .computeIfAbsent(
            name,
            first -> MultiGauge.builder("pgbell." + name).description(help).register(registry))
        .register(rows.toList(), true);
  }

  private static Optional<Status.Part> serving(Status.Index index) {
    return index.generations().stream().filter(Status.Part::serving).findFirst();
  }

  private static int bit(boolean yes) {
    return yes ? 1 : 0;
  }
}
