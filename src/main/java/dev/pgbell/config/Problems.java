package dev.pgbell.config;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Collects the problems of independent parts, so that users hear of all of them at once. */
public final class Problems {
  private final Set<String> found = new LinkedHashSet<>();

  public void add(InvalidInputException problem) {
    found.addAll(problem.problems());
  }

  public void check(Runnable part) {
    try {
      part.run();
    } catch (InvalidInputException e) {
      add(e);
    }
  }

  /** What the part makes, or nothing if it has a problem. */
  public <T> Optional<T> attempt(Supplier<T> part) {
    try {
      return Optional.of(part.get());
    } catch (InvalidInputException e) {
      add(e);
      return Optional.empty();
    }
  }

  public Optional<String> first() {
    return found.stream().findFirst();
  }

  public void throwIfAny() {
    if (!found.isEmpty()) {
      throw new InvalidInputException(List.copyOf(found));
    }
  }
}
