package dev.pgbell.report;

import dev.pgbell.config.IndexConfig;
import dev.pgbell.config.InvalidInputException;
import dev.pgbell.document.Outlets;
import dev.pgbell.plan.Plan;
import dev.pgbell.plan.compile.Planner;
import dev.pgbell.postgres.DatabaseException;
import dev.pgbell.postgres.Session;
import dev.pgbell.store.Backlog;
import dev.pgbell.store.Gateways;
import dev.pgbell.store.Generation;
import dev.pgbell.store.Generations;
import dev.pgbell.store.Lane;
import dev.pgbell.support.Lists;
import dev.pgbell.support.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Reads the status from the database alone, so that it answers while the sink is away. */
public final class StatusReader {
  /** A backlog younger than this is just the changes that are on their way. */
  private static final double LIVE_LAG_SECONDS = 2;

  private final Session session;
  private final Outlets outlets;

  private final List<String> inFile;
  private final Function<Generation, Optional<Long>> definitionInFile;

  private StatusReader(
      Session session,
      Outlets outlets,
      List<String> inFile,
      Function<Generation, Optional<Long>> definitionInFile) {
    this.session = session;
    this.outlets = outlets;
    this.inFile = inFile;
    this.definitionInFile = definitionInFile;
  }

  /** Plans the file afresh, to compare it with what is served. */
  public static Status read(Session session, Outlets outlets, List<IndexConfig> file) {
    Map<String, IndexConfig> byName =
        file.stream().collect(Collectors.toMap(IndexConfig::name, index -> index));
    return new StatusReader(
            session,
            outlets,
            Lists.map(file, IndexConfig::name),
            current ->
                Optional.ofNullable(byName.get(current.index()))
                    .map(index -> Planner.plan(session, index).id()))
        .read();
  }

  /**
   * For a gateway, which planned its file when it started. It takes three queries.
   *
   * @param newestAtStart the highest generation id then. A later one comes from a later file.
   */
  public static Status read(
      Session session, Outlets outlets, List<String> inFile, List<Plan> plans, int newestAtStart) {
    return new StatusReader(
            session,
            outlets,
            inFile,
            current ->
                plans.stream()
                    .filter(plan ->
                        plan.index().equals(current.index()) && current.id() <= newestAtStart)
                    .findFirst()
                    .map(Plan::id))
        .read();
  }

  private Status read() {
    Map<Integer, Figures> figures = Figures.byGeneration(session);
    Map<String, List<Generation>> stored = new LinkedHashMap<>();
    inFile.forEach(name -> stored.put(name, new ArrayList<>()));
    Generations.all(session).stream()
        // One that was added between the two queries is left for the next reading.
        .filter(generation -> figures.containsKey(generation.id()))
        .forEach(generation ->
            stored.computeIfAbsent(generation.index(), name -> new ArrayList<>()).add(generation));
    return new Status(
        Lists.map(stored.entrySet(), index -> index(index.getKey(), index.getValue(), figures)),
        Gateways.alive(session));
  }

  private Status.Index index(
      String name, List<Generation> generations, Map<Integer, Figures> figures) {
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
    List<Status.Part> parts =
        Lists.map(
            generations,
            generation -> part(generation, Objects.requireNonNull(figures.get(generation.id()))));
    Generation current =
        generations.stream().filter(Generation::serving).findFirst().orElse(generations.getLast());
    Status.Part main = parts.get(generations.indexOf(current));
    List<String> advice = new ArrayList<>();
    parts.forEach(part -> advise(name, part, generations.get(parts.indexOf(part)), advice));
    boolean rebuildNeeded = false;
    if (!inFile.contains(name)) {
      advice.add(
          "It is not in the file, and is still kept current. `pgbell prune "
              + name
              + " --forget` stops that, and leaves its documents.");
    } else {
      rebuildNeeded = differs(name, current, generations, advice);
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
      String name, Generation current, List<Generation> generations, List<String> advice) {
    long id;
    try {
      id = definitionInFile.apply(current).orElse(current.definition());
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
          "A rebuild is needed: the file or its tables differ from what is being served. Run `pgbell rebuild "
              + name
              + "`.");
    }
    return id != current.definition();
  }

  private static void advise(
      String index, Status.Part part, Generation generation, List<String> advice) {
    if (part.problem() != null
        && part.state().equals("previous")
        && generation.problem() != null
        && !generation.problem().mayPass()) {
      advice.add(
          part.name()
              + " can no longer be kept current, so a rollback is refused and its backlog grows. `pgbell prune "
              + index
              + "` drops it.");
      return;
    }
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

  private Status.Part part(Generation generation, Figures figures) {
    Generation.Verified verified = generation.verified();
    return new Status.Part(
        generation.number(),
        outlets.open(session, generation).name(),
        state(generation),
        generation.serving(),
        figures.backlog(),
        figures.lag().toMillis() / 1000.0,
        figures.parked(),
        generation.loaded(),
        Math.max(generation.loaded(), generation.expected()),
        figures.reconciling(),
        figures.problem(),
        verified == null ? null : verified.age().toSeconds(),
        verified == null ? null : verified.found());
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
