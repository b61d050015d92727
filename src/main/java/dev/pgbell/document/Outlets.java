package dev.pgbell.document;

import dev.pgbell.plan.Plan;
import dev.pgbell.postgres.Session;
import dev.pgbell.spi.Sink;
import dev.pgbell.store.Definitions;
import dev.pgbell.store.Generation;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Opens generations from their stored definitions, never from a file, so that all gateways agree.
 */
public final class Outlets {
  private record Key(int generation, long definition) {}

  private final Function<Plan, Sink> sinks;
  private final Map<Key, Outlet> opened = new ConcurrentHashMap<>();

  public Outlets(Function<Plan, Sink> sinks) {
    this.sinks = sinks;
  }

  public Outlet open(Session session, Generation generation) {
    Key key = new Key(generation.id(), generation.definition());
    Outlet known = opened.get(key);
    if (known == null) {
      Plan plan = Definitions.plan(session, generation.definition());
      known = new Outlet(generation, plan, new DocumentReader(plan, generation), sinkOf(plan));
      opened.put(key, known);
    }
    return new Outlet(generation, known.plan(), known.reader(), known.sink());
  }

  public Sink sinkOf(Plan plan) {
    return sinks.apply(plan);
  }
}
