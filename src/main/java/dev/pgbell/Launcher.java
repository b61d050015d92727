package dev.pgbell;

import dev.pgbell.capture.Feeds;
import dev.pgbell.config.Config;
import dev.pgbell.config.IndexConfig;
import dev.pgbell.config.InvalidInputException;
import dev.pgbell.config.Problems;
import dev.pgbell.deliver.Delivery;
import dev.pgbell.deliver.Dispatcher;
import dev.pgbell.document.Outlet;
import dev.pgbell.document.Outlets;
import dev.pgbell.maintain.Maintainer;
import dev.pgbell.maintain.Presence;
import dev.pgbell.maintain.Retries;
import dev.pgbell.maintain.Roster;
import dev.pgbell.maintain.Succession;
import dev.pgbell.maintain.Waiter;
import dev.pgbell.plan.Plan;
import dev.pgbell.postgres.Database;
import dev.pgbell.postgres.DatabaseException;
import dev.pgbell.report.StatusReader;
import dev.pgbell.store.Generation;
import dev.pgbell.store.Generations;
import dev.pgbell.store.Installation;
import dev.pgbell.support.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings the stored generations in line with the configuration, and puts a gateway together. */
record Launcher(Config config, Database database, Outlets outlets, FilePlans plans) {
  private static final Logger LOG = LoggerFactory.getLogger(Launcher.class);

  private record Planned(List<Plan> plans, int newestGeneration) {}

  Gateway start(boolean rebuild, Consumer<Delivery> onDelivery) {
    Planned planned = prepare(rebuild);
    Maintainer maintainer = maintainer();
    return gateway(
        planned,
        feeds(),
        maintainer,
        Dispatcher.listening(
            database, outlets, maintainer::wake, maintainer.shareTroubles(), onDelivery));
  }

  long runOnce(boolean rebuild) throws InterruptedException {
    Planned planned = prepare(rebuild);
    Maintainer maintainer = maintainer();
    Feeds feeds = feeds();
    try (Gateway gateway =
        gateway(
            planned, feeds, maintainer, Dispatcher.polling(database, outlets, maintainer::wake))) {
      feeds.catchUp(Duration.ofDays(1));
      Waiter waiter = new Waiter(database, outlets, config.indexNames());
      return Retries.whileItMayPass("Waiting", () -> waiter.awaitAll(maintainer));
    }
  }

  Feeds feeds() {
    return new Feeds(
        database,
        outlets,
        config.indexes(),
        config.elasticsearch() == null ? "" : config.elasticsearch().prefix());
  }

  /** An index that is being served goes on as it is, even if the file no longer fits its tables. */
  private Planned prepare(boolean rebuild) {
    List<Generation> stored =
        database.ask(session -> {
          Installation.require(session);
          return Generations.all(session);
        });
    Set<String> known = stored.stream().map(Generation::index).collect(Collectors.toSet());
    List<Plan> usable = new ArrayList<>();
    Problems problems = new Problems();

    for (IndexConfig index : config.indexes()) {

      try {
        usable.add(plans.usable(index));
      } catch (InvalidInputException e) {
        if (rebuild || !known.contains(index.name())) {
          problems.add(e);
        } else {
          LOG.warn(
              "{}: keeping the stored definition. {}",
              index.name(),
              Words.oneLine(String.valueOf(e.getMessage())));
        }
      } catch (DatabaseException e) {
        // A missing grant or a policy pauses that index alone, and delivery says so.
        if (rebuild || !known.contains(index.name()) || !e.hasState("42501")) {
          throw e;
        }
      }
    }
    problems.throwIfAny();
    // Finds a wrong address or password now, whether or not there is anything to send.
    stored.stream()
        .map(generation -> database.ask(session -> outlets.open(session, generation)))
        .filter(outlet -> outlet.equipment().lack().isEmpty())
        .findFirst()
        .ifPresent(Outlet::inventory);
    new Succession(database, outlets).settle();
    usable.forEach(plan -> new Roster(database, outlets).ensure(plan, rebuild));
    known.stream()
        .filter(index -> !config.indexNames().contains(index))
        .forEach(index ->
            LOG.warn(
                "{} is not in the file, and is still kept current. `pgbell prune {} --forget` stops that.",
                index,
                index));
    return new Planned(
        usable, database.ask(Generations::all).stream().mapToInt(Generation::id).max().orElse(0));
  }

  private Maintainer maintainer() {
    Map<String, Duration> verifyEvery = new HashMap<>();
    for (IndexConfig index : config.indexes()) {
      Optional.ofNullable(index.verifyEvery())
          .ifPresent(every -> verifyEvery.put(index.name(), every));
    }
    return new Maintainer(database, outlets, verifyEvery);
  }

  private Gateway gateway(
      Planned planned, Feeds feeds, Maintainer maintainer, Dispatcher dispatcher) {
    return new Gateway(
        maintainer,
        dispatcher,
        new Presence(database),
        feeds,
        () ->
            database.ask(session ->
                StatusReader.read(
                    session,
                    outlets,
                    config.indexNames(),
                    planned.plans(),
                    planned.newestGeneration())));
  }
}
