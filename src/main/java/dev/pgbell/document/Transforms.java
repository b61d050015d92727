package dev.pgbell.document;

import dev.pgbell.config.Step;
import dev.pgbell.plan.Plan;
import dev.pgbell.spi.Document;
import dev.pgbell.spi.Transform;
import dev.pgbell.support.Lists;
import dev.pgbell.support.Words;
import java.time.DateTimeException;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import tools.jackson.databind.exc.JsonNodeException;

/** A plan's transforms, applied to each page after it is read. With none, nothing is parsed. */
public final class Transforms {
  /** Pages are cut to take this long, well inside the time for which they may be sent. */
  private static final Duration AIM = Duration.ofSeconds(3);

  private static final Duration TOO_SLOW = Duration.ofSeconds(6);

  private static final List<Class<?>> CAUSED_BY_DATA =
      List.of(
          NullPointerException.class,
          IllegalArgumentException.class,
          ClassCastException.class,
          IndexOutOfBoundsException.class,
          ArithmeticException.class,
          DateTimeException.class,
          JsonNodeException.class);

  private final Plan plan;
  private final Function<Step, Transform> plugins;
  private final AtomicInteger affordable = new AtomicInteger(100);

  Transforms(Plan plan, Function<Step, Transform> plugins) {
    this.plan = plan;
    this.plugins = plugins;
  }

  boolean isEmpty() {
    return plan.plugins().isEmpty();
  }

  /** The first whose result can change while the row does not. Throws if any is lacking. */
  public Optional<String> drifting() {
    List<Step> steps =
        plan.plugins().stream().filter(step -> plugins.apply(step).drifts()).toList();
    return steps.stream().findFirst().map(Step::plugin);
  }

  /** How many documents can be transformed while their page is still fresh. */
  int affordableRows() {
    return isEmpty() ? Integer.MAX_VALUE : affordable.get();
  }

  /**
   * A dropped document comes out like a row outside the filter, which is deleted at its version.
   */
  Page apply(Page page) {
    if (isEmpty()) {
      return page;
    }
    List<Found> documents = page.rows().stream().filter(row -> row.json() != null).toList();
    if (documents.isEmpty()) {
      return page;
    }
    long start = System.nanoTime();
    Iterator<Found> done = apply(documents).iterator();
    pace(documents.size(), Duration.ofNanos(System.nanoTime() - start + 1));
    return page.with(
        Lists.map(page.rows(), row -> row.json() == null ? row : done.next()), page.absent());
  }

  /** Takes rows that have documents, and returns them in the same order. */
  public List<Found> apply(List<Found> rows) {
    List<Draft> drafts = Lists.map(rows, row -> new Draft(row, plan.versionColumn()));
    for (Step step : plan.plugins()) {
      List<Draft> open = drafts.stream().filter(Draft::isOpen).toList();
      Optional<Exception> blame =
          open.isEmpty() ? Optional.empty() : run(step, Lists.map(open, Draft::document));
      if (blame.isPresent() && rows.size() > 1) {
        // From the bytes again, since the transform may have changed some before it threw.
        return Lists.halves(rows).stream().flatMap(half -> apply(half).stream()).toList();
      }
      blame.ifPresent(failure -> open.getFirst().threw(step.plugin(), failure));
      open.forEach(draft -> draft.passed(step.plugin()));
    }
    return Lists.map(drafts, Draft::finish);
  }

  /** Returns a failure that one of the documents is to blame for. */
  private Optional<Exception> run(Step step, List<Document> batch) {
    Transform transform = plugins.apply(step);
    try {
      transform.apply(batch);
      return Optional.empty();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw TransformException.of(step.plugin(), e);
    } catch (Exception e) {
      if (CAUSED_BY_DATA.stream().anyMatch(kind -> kind.isInstance(e))) {
        return Optional.of(e);
      }
      throw TransformException.of(step.plugin(), e);
    } catch (LinkageError | AssertionError e) {
      throw TransformException.of(step.plugin(), e);
    }
  }

  /** A small batch says little, since a call may have a fixed cost, so only a slow one shrinks. */
  private void pace(int documents, Duration took) {
    int fitting = Math.clamp(documents * AIM.toNanos() / took.toNanos(), 1, Integer.MAX_VALUE);
    if (took.compareTo(TOO_SLOW) > 0) {
      affordable.set(fitting);
    } else {
      affordable.accumulateAndGet(fitting, Math::max);
    }
    if (documents == 1 && took.compareTo(PageQuery.USABLE_FOR) > 0) {
      throw new TransformException(
          String.join("\", \"", Lists.map(plan.plugins(), Step::plugin)),
          "took more than "
              + Words.duration(PageQuery.USABLE_FOR)
              + " for one document, which is then too old to send. Give it a shorter time-out.",
          true,
          null);
    }
  }
}
