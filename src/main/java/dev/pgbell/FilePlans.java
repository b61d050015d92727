package dev.pgbell;

import dev.pgbell.config.Config;
import dev.pgbell.config.IndexConfig;
import dev.pgbell.config.Problems;
import dev.pgbell.document.Outlets;
import dev.pgbell.plan.Plan;
import dev.pgbell.plan.compile.Planner;
import dev.pgbell.postgres.Database;
import java.util.ArrayList;
import java.util.List;

/** Compiles the configuration's indexes against the database as it is now. */
record FilePlans(Config config, Database database, Outlets outlets) {
  Plan of(IndexConfig index) {
    return database.transaction(session -> Planner.plan(session, index));
  }

  /** Throws if this process lacks a sink or a transform that it needs. */
  Plan usable(IndexConfig index) {
    Plan plan = of(index);
    outlets.require(plan, index);
    return plan;
  }

  /** Throws with the problems of every index at once. */
  List<Plan> all() {
    List<Plan> plans = new ArrayList<>();
    Problems problems = new Problems();
    config.indexes().forEach(index -> problems.check(() -> plans.add(of(index))));
    problems.throwIfAny();
    return plans;
  }
}
