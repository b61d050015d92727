package dev.pgbell.report;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import dev.pgbell.config.IndexConfig;
import dev.pgbell.config.InvalidInputException;
import dev.pgbell.document.Outlets;
import dev.pgbell.plan.compile.Planner;
import dev.pgbell.postgres.DatabaseException;
import dev.pgbell.postgres.Session;
import dev.pgbell.spi.PgbellException;
import dev.pgbell.store.Backlog;
import dev.pgbell.store.Generation;
import dev.pgbell.store.Generations;
import dev.pgbell.store.Lane;
import dev.pgbell.support.Lists;
import dev.pgbell.support.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the status from the database alone, so that it answers while the sink is away. */
public final class StatusReader {
  /** A backlog younger than this is just the changes that are on their way. */
  private static final double LIVE_LAG_SECONDS = 2;

  private final Session session;
  private final Outlets outlets;

  private StatusReader(Session session, Outlets outlets) {
    this.session = session;
    this.outlets = outlets;
  }

  public static Status read(Session session, Outlets outlets, List<IndexConfig> file) {
    StatusReader reader = new StatusReader(session, outlets);
    Map<String, List<Generation>> stored =
        Generations.all(session).stream()
            .collect(groupingBy(Generation::index, TreeMap::new, Collectors.toList()));
    List<Status.Index> indexes = new ArrayList<>();
    file.forEach(
        index ->
            indexes.add(
                reader.index(
                    index.name(),
                    index,
                    requireNonNullElse(stored.remove(index.name()), List.of()))));
    stored.forEach((name, generations) -> indexes.add(reader.index(name, null, generations)));
    return new Status(indexes);
  }

  private Status.Index index(
      String name, @Nullable IndexConfig config, List<Generation> generations) {
    if (generations.isEmpty()) {
      return new Status.Index(
          name,
          "not loaded",
          0,
          0,
          0,
          false,
          List.of("`pgbell run --migrate` loads it."),
          List.of());
    }
    List<Status.Part> parts = Lists.map(generations, this::part);
    Generation current =
        generations.stream()
            .filter(Generation::serving)
            .findFirst()
            .orElse(Lists.last(generations));
    Status.Part main = parts.get(generations.indexOf(current));
    List<String> advice = new ArrayList<>();
    parts.forEach(part -> advise(name, part, generations.get(parts.indexOf(part)), advice));
    boolean rebuildNeeded = false;
    if (config == null) {
      advice.add(
          "It is not in the file, and is still kept current. `pgbell prune "
              + name
              + " --forget` stops that, and leaves its documents.");
    } else {
      rebuildNeeded = differs(config, current, generations, advice);
    }
    String state =
        main.problem() != null
            ? "failing"
            : !main.serving()
                ? "loading"
                : main.lagSeconds() > LIVE_LAG_SECONDS ? "catching up" : "live";
    return new Status.Index(
        name,
        state,
        main.backlog(),
        main.lagSeconds(),
        main.parked(),
        rebuildNeeded,
        advice,
        parts);
  }

  private boolean differs(
      IndexConfig config, Generation current, List<Generation> generations, List<String> advice) {
    long id;
    try {
      id = Planner.plan(session, config).id();
    } catch (InvalidInputException e) {
      e.problems()
          .forEach(problem -> advice.add("The file no longer fits the database: " + problem));
      return false;
    } catch (DatabaseException e) {
      advice.add("The file could not be compared with what is served. " + e.getMessage());
      return false;
    }
    if (id != current.definition()
        && generations.stream()
            .noneMatch(other -> other.definition() == id && !other.hasServed())) {
      advice.add(
          "A rebuild is needed: the file differs from what is being served. Run `pgbell rebuild "
              + config.name()
              + "`.");
    }
    return id != current.definition();
  }

  private static void advise(
      String index, Status.Part part, Generation generation, List<String> advice) {
    if (part.problem() != null) {
      advice.add(part.name() + ": " + part.problem());
    }
    if (part.parked() > 0) {
      advice.add(
          part.name()
              + " has "
              + Words.count(part.parked(), "parked document")
              + ". `pgbell parked list` gives the reasons.");
    }
    if (part.state().equals("previous")) {
      advice.add(
          part.name()
              + " is kept current for a rollback, which still costs writes. `pgbell prune "
              + index
              + "` drops it.");
    } else if (!generation.takesOver() && part.state().equals("loaded")) {
      advice.add(
          part.name()
              + " is not verified yet. If no rebuild is running, `pgbell rebuild "
              + index
              + "` resumes it.");
    } else if (!generation.takesOver() && part.state().equals("ready")) {
      advice.add(part.name() + " is verified. `pgbell promote " + index + "` swaps it in.");
    }
  }

  private Status.Part part(Generation generation) {
    String name = outlets.open(session, generation).name();
    String state = state(generation);
    Generation.Verified verified = generation.verified();
    return session
        .first(
            "SELECT backlog, extract(epoch FROM lag) AS lag, parked, problem FROM pgbell.status WHERE index_name = ? AND generation = ?",
            row ->
                new Status.Part(
                    generation.number(),
                    name,
                    state,
                    generation.serving(),
                    row.number("backlog"),
                    row.duration("lag").toMillis() / 1000.0,
                    row.number("parked"),
                    generation.loaded(),
                    Math.max(generation.loaded(), generation.expected()),
                    row.textOrNull("problem"),
                    verified == null ? null : verified.age().toSeconds(),
                    verified == null ? null : verified.found()),
            generation.index(),
            generation.number())
        .orElseThrow(() -> new PgbellException(generation + " was dropped meanwhile. Ask again."));
  }

  private String state(Generation generation) {
    return switch (generation.state()) {
      case NEW -> "loading";
      case LOADING ->
          Backlog.whole().remains(session, generation, List.of(Lane.LOAD)) ? "loading" : "loaded";
      case READY ->
          generation.serving() ? "serving" : generation.hasServed() ? "previous" : "ready";
    };
  }
}
