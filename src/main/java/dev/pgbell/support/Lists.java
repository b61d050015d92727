package dev.pgbell.support;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** List operations that the JDK lacks. */
public final class Lists {
  private Lists() {}

  public static <T extends @Nullable Object> List<List<T>> chunks(List<T> items, int size) {
    List<List<T>> chunks = new ArrayList<>();
    for (int start = 0; start < items.size(); start += size) {
      chunks.add(items.subList(start, Math.min(items.size(), start + size)));
    }
    return chunks;
  }

  public static <T> List<List<T>> halves(List<T> items) {
    return chunks(items, (items.size() + 1) / 2);
  }

  public static <T> List<T> concat(Collection<? extends T> first, Collection<? extends T> second) {
    return Stream.<T>concat(first.stream(), second.stream()).toList();
  }

  public static <T, R> List<R> map(Collection<T> items, Function<? super T, R> function) {
    return items.stream().<R>map(function).toList();
  }
}
