package dev.pgbell.maintain;

import static java.util.stream.Collectors.joining;

import dev.pgbell.document.Outlet;
import dev.pgbell.spi.Address;
import dev.pgbell.support.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** What a comparison with the database found. It keeps counts, and only a few examples. */
public final class Findings {
  private static final int EXAMPLES_OF_EACH_KIND = 5;

  private final String generation;
  private final boolean presenceOnly;
  private final Map<Difference.Kind, Long> counts = new EnumMap<>(Difference.Kind.class);
  private final List<Difference> examples = new ArrayList<>();
  private long checked;

  Findings(Outlet outlet) {
    this.generation = outlet.name();
    this.presenceOnly = outlet.plan().pipeline() != null;
  }

  synchronized void addChecked(long documents) {
    checked += documents;
  }

  synchronized void add(Difference difference) {
    if (counts.merge(difference.kind(), 1L, Long::sum) <= EXAMPLES_OF_EACH_KIND) {
      examples.add(difference);
    }
  }

  public synchronized long count(Difference.Kind kind) {
    return counts.getOrDefault(kind, 0L);
  }

  public synchronized long total() {
    return counts.values().stream().mapToLong(Long::longValue).sum();
  }

  /** One line of counts, then the examples. */
  @Override
  public synchronized String toString() {
    String found =
        total() == 0
            ? "no differences"
            : Stream.of(Difference.Kind.values())
                .map(kind -> String.format(Locale.ROOT, "%,d %s", count(kind), kind))
                .collect(joining(", "));
    List<String> lines =
        new ArrayList<>(
            List.of(
                generation + ": checked " + Words.count(checked, "document") + ", " + found + "."));
    if (presenceOnly) {
      lines.add("An ingest pipeline changes these documents, so only their presence was compared.");
    }
    examples.sort(Comparator.comparing(Difference::kind));
    for (Difference example : examples) {
      Address address = example.address();
      lines.add(
          Words.oneLine(
              "  "
                  + example.kind()
                  + ": "
                  + Words.shorten(address.id(), 100)
                  + (address.routing() == null ? "" : " (routing " + address.routing() + ")")));
      example.fields().forEach(field -> lines.add("    " + Words.oneLine(field)));
    }
    return String.join("\n", lines);
  }
}
