package dev.pgbell.store;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One physical index behind an index name, as it was when it was read.
 *
 * @param takesOver whether gateways swap the alias to it once it is ready
 * @param rate the most documents to load in a second
 * @param obstacle why upkeep last failed
 * @param owner the mark of this database in the sink
 */
public record Generation(
    int id,
    long definition,
    String index,
    int number,
    State state,
    boolean serving,
    boolean hasServed,
    boolean takesOver,
    @Nullable String identity,
    @Nullable Integer rate,
    long loaded,
    long expected,
    boolean hasParked,
    @Nullable Problem problem,
    @Nullable String obstacle,
    @Nullable Verified verified,
    String owner) {

  /** How far it has come. Every state but the first receives changes. */
  public enum State {
    NEW,
    LOADING,
    READY
  }

  /** Why delivery last failed, and how long ago. */
  public record Problem(String message, boolean mayPass, Duration age) {}

  /** How long ago it was last compared with the database, and how many differences there were. */
  public record Verified(Duration age, long found) {}

  /** The last failure of delivery, if it is no older than this. */
  public @Nullable Problem problemWithin(Duration age) {
    return problem != null && problem.age().compareTo(age) <= 0 ? problem : null;
  }

  /** Whatever is known to be holding it up. */
  public @Nullable String trouble() {
    return problem == null ? obstacle : problem.message();
  }

  public Queue queue(Lane lane) {
    return new Queue(definition, id, lane);
  }

  @Override
  public String toString() {
    return index + " (generation " + number + ")";
  }
}
