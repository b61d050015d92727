package dev.pgbell.maintain;

import dev.pgbell.document.Found;
import dev.pgbell.document.Outlet;
import dev.pgbell.plan.Plan;
import dev.pgbell.spi.StoredDocument;
import dev.pgbell.support.Json;
import dev.pgbell.support.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Compares a document in the sink with what the database gives now. */
final class Contents {
  private static final int MOST_FIELDS = 5;
  private static final int LONGEST_VALUE = 60;

  private Contents() {}

  /** The first few fields that differ, each with both values. Empty if the stored one is right. */
  static List<String> differences(Outlet outlet, Found row, StoredDocument stored) {
    Plan plan = outlet.plan();
    byte[] json = row.json();
    if (json == null) {
      return List.of(String.valueOf(row.fault()));
    }
    if (plan.pipeline() != null || Arrays.equals(json, stored.json())) {
      return List.of();
    }
    JsonNode expected = outlet.sink().normalize(Json.parse(json));
    JsonNode actual = outlet.sink().normalize(Json.parse(stored.json()));
    if (plan.indexedAt() != null
        && expected instanceof ObjectNode first
        && actual instanceof ObjectNode second) {
      first.remove(plan.indexedAt());
      second.remove(plan.indexedAt());
    }
    List<String> found = new ArrayList<>();
    compare("", expected, actual, found);
    return List.copyOf(found);
  }

  private static void compare(String path, JsonNode expected, JsonNode actual, List<String> found) {
    if (found.size() == MOST_FIELDS) {
      return;
    }
    if (expected.isObject() && actual.isObject()) {
      Set<String> names = new LinkedHashSet<>(expected.propertyNames());
      names.addAll(actual.propertyNames());
      names.forEach(name ->
          compare(
              path.isEmpty() ? name : path + "." + name,
              expected.path(name),
              actual.path(name),
              found));
    } else if (expected.isArray() && actual.isArray()) {
      for (int i = 0; i < Math.max(expected.size(), actual.size()); i++) {
        compare(path + "[" + i + "]", expected.path(i), actual.path(i), found);
      }
    } else if ((expected.isNumber() && actual.isNumber())
        ? expected.decimalValue().compareTo(actual.decimalValue()) != 0
        : !expected.equals(actual)) {
      found.add(path + ": the database has " + show(expected) + ", the index " + show(actual));
    }
  }

  private static String show(JsonNode value) {
    return value.isMissingNode() ? "nothing" : Words.shorten(Json.write(value), LONGEST_VALUE);
  }
}
