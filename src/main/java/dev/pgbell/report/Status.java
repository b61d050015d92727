package dev.pgbell.report;

import dev.pgbell.store.Gateways;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.annotation.JsonNaming;

/** How each index stands. As JSON, this is the output of {@code status --json}. */
public record Status(List<Index> indexes, List<Gateways.Alive> gateways) {
  /**
   * An index name. Its figures are those of the serving generation, or else of the newest.
   *
   * @param state one of: not loaded, loading, live, catching up, failing
   * @param advice what is wrong or worth doing, each with its fix
   */
  @JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)
  public record Index(
      String name,
      String state,
      long backlog,
      double lagSeconds,
      long parked,
      boolean rebuildNeeded,
      List<String> advice,
      List<Part> generations) {

    /** The generation that the figures are of. There must be one. */
    public Part current() {
      return generations.stream().filter(Part::serving).findFirst().orElse(generations.getLast());
    }

    public Optional<Part> loading() {
      return generations.stream().filter(part -> part.state().equals("loading")).findFirst();
    }
  }

  /**
   * One generation.
   *
   * @param state one of: loading, loaded, ready, serving, previous
   * @param expected an estimate of how many documents the load will bring
   * @param reconciling whether a comparison with the database is due or under way
   */
  @JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)
  public record Part(
      int number,
      String name,
      String state,
      boolean serving,
      long backlog,
      double lagSeconds,
      long parked,
      long loaded,
      long expected,
      boolean reconciling,
      @Nullable String problem,
      @Nullable Long verifiedSecondsAgo,
      @Nullable Long verifyFound) {}
}
