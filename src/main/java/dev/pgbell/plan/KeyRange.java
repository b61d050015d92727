package dev.pgbell.plan;

import java.util.List;

/** The keys above {@code after} and up to {@code upTo}. An empty list is no bound. */
public record KeyRange(List<String> after, List<String> upTo) {
  public static final KeyRange ALL = new KeyRange(List.of(), List.of());

  public KeyRange above(List<String> key) {
    return new KeyRange(key, upTo);
  }

  public KeyRange endingAt(List<String> key) {
    return new KeyRange(after, key);
  }
}
