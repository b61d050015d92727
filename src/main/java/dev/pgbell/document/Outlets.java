package dev.pgbell.document;

import dev.pgbell.config.IndexConfig;
import dev.pgbell.config.Step;
import dev.pgbell.plan.Plan;
import dev.pgbell.postgres.Session;
import dev.pgbell.spi.Sink;
import dev.pgbell.spi.Transform;
import dev.pgbell.store.Definitions;
import dev.pgbell.store.Generation;
import dev.pgbell.support.Words;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Opens generations from their stored definitions, never from a file, so that all gateways agree.
 */
public final class Outlets {
  private static final Logger LOG = LoggerFactory.getLogger(Outlets.class);

  private record Key(int generation, long definition) {}

  private final Function<Plan, Sink> sinks;
  private final Function<Step, Transform> plugins;
  private final Map<Key, Outlet> opened = new ConcurrentHashMap<>();
  private final Map<Long, Optional<String>> lacks = new ConcurrentHashMap<>();

  /** Each function throws {@link InvalidInputException} for what this process does not have. */
  public Outlets(Function<Plan, Sink> sinks, Function<Step, Transform> plugins) {
    this.sinks = sinks;
    this.plugins = plugins;
  }

  public Outlet open(Session session, Generation generation) {
    Key key = new Key(generation.id(), generation.definition());
    Outlet known = opened.get(key);
    if (known == null) {
      Plan plan = Definitions.plan(session, generation.definition());
      Equipment equipment = new Equipment(plan, sinks, plugins);
      known =
          new Outlet(
              generation,
              plan,
              new DocumentReader(plan, generation, equipment.transforms()),
              equipment);
      opened.put(key, known);
    }
    return new Outlet(generation, known.plan(), known.reader(), known.equipment());
  }

  public Sink sinkOf(Plan plan) {
    return sinks.apply(plan);
  }

  public Transforms transformsOf(Plan plan) {
    return new Transforms(plan, plugins);
  }

  /** What keeps this process from working on a definition. The first answer is logged. */
  public Optional<String> lack(Session session, long definition) {
    Optional<String> lack = lacks.get(definition);
    if (lack == null) {
      Plan plan = Definitions.plan(session, definition);
      lack = new Equipment(plan, sinks, plugins).lack();
      if (lacks.putIfAbsent(definition, lack) == null && lack.isPresent()) {
        LOG.warn("{}: leaving it to other gateways. {}", plan.index(), Words.oneLine(lack.get()));
      }
    }
    return lack;
  }

  /** Throws unless this process can keep the index as the configuration has it. */
  public void require(Plan plan, IndexConfig config) {
    Equipment equipment = new Equipment(plan, sinks, plugins);
    Optional<String> problem =
        equipment
            .lack()
            .or(() ->
                equipment
                    .transforms()
                    .drifting()
                    .filter(plugin -> config.verifyEvery() == null)
                    .map(plugin ->
                        "What \""
                            + plugin
                            + "\" adds changes with no write to notice, so documents would go stale. Add \"verify: {every: 1h}\" to the index."));
    if (problem.isPresent()) {
      throw config.rows().table().problem(plan.index() + ": " + problem.get());
    }
  }
}
