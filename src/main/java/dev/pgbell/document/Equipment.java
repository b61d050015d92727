package dev.pgbell.document;

import dev.pgbell.config.Problems;
import dev.pgbell.config.Step;
import dev.pgbell.plan.Plan;
import dev.pgbell.spi.Sink;
import dev.pgbell.spi.Transform;
import java.util.Optional;
import java.util.function.Function;

/** The sink and the transforms of one plan, as far as this process has them. */
public final class Equipment {
  private final Transforms transforms;
  private final Problems problems = new Problems();
  private final Optional<Sink> sink;
  private final boolean drifts;
  private final Optional<String> lack;

  Equipment(Plan plan, Function<Plan, Sink> sinks, Function<Step, Transform> plugins) {
    transforms = new Transforms(plan, plugins);
    sink = problems.attempt(() -> sinks.apply(plan));
    drifts =
        problems.attempt(transforms::drifting).flatMap(name -> name).isPresent() || plan.unsteady();
    lack = problems.first();
  }

  /** What is missing, with the fix. */
  public Optional<String> lack() {
    return lack;
  }

  /** Whether documents can change with no write to notice. */
  public boolean drifts() {
    return drifts;
  }

  Transforms transforms() {
    return transforms;
  }

  public Optional<Sink> sink() {
    return sink;
  }
}
