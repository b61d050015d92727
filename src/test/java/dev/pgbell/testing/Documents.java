package dev.pgbell.testing;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Compares whole indexes, with a message that stays readable at any size. */
public final class Documents {
  private static final int EXAMPLES = 5;

  private Documents() {}

  public static void assertSame(Map<String, JsonNode> actual, Map<String, JsonNode> expected) {
    List<String> differing =
        Stream.concat(expected.keySet().stream(), actual.keySet().stream())
            .filter(id -> !Objects.equals(actual.get(id), expected.get(id)))
            .distinct()
            .toList();
    if (!differing.isEmpty()) {
      String examples =
          differing.stream()
              .limit(EXAMPLES)
              .map(id ->
                  "\n%s\n  expected %s\n  but was  %s"
                      .formatted(id, expected.get(id), actual.get(id)))
              .collect(Collectors.joining());
      throw new AssertionError(
          "%d documents differ (expected %d, found %d), such as:%s"
              .formatted(differing.size(), expected.size(), actual.size(), examples));
    }
  }

  /** Copies of the documents that lack these top-level fields. */
  public static Map<String, JsonNode> without(Map<String, JsonNode> documents, String... fields) {
    Map<String, JsonNode> copies = new TreeMap<>();
    documents.forEach(
        (id, source) -> copies.put(id, ((ObjectNode) source).deepCopy().remove(List.of(fields))));
    return copies;
  }
}
