package dev.pgbell.faults;

import java.util.HashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** The states in which one document has been seen, which must never go back. */
final class History {
  private final Map<String, Integer> leastSteps = new HashMap<>();
  private JsonNode last = MissingNode.getInstance();

  /** Takes the document, or a missing node. Returns whether it is as new as all those before. */
  boolean advancesTo(JsonNode document) {
    if (!last.isMissingNode() && !last.path("life").equals(document.path("life"))) {
      // It was deleted or left the filter, so only a further change may bring that row back.
      leastSteps.merge(last.get("life").asString(), last.get("step").asInt() + 1, Math::max);
    }
    last = document;
    if (document.isMissingNode()) {
      return true;
    }
    boolean advanced = advances(document.get("life").asString(), document);
    if (document.has("brand")) {
      advanced &= advances("brand " + document.at("/brand/id"), document.get("brand"));
    }
    for (JsonNode variant : document.path("variants")) {
      advanced &= advances("variant " + variant.get("id"), variant);
    }
    return advanced;
  }

  JsonNode last() {
    return last;
  }

  private boolean advances(String row, JsonNode state) {
    int step = state.get("step").asInt();
    return leastSteps.merge(row, step, Math::max) == step;
  }
}
