package dev.pgbell.web;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.pgbell.report.Status;
import dev.pgbell.support.Lists;
import dev.pgbell.support.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Whether search is stale, why, and what to do. The page, /health and the metrics all go by it. */
record Verdict(Level level, String headline, List<Finding> findings) {
  /** pgbell's messages give the cause, and then the fix as their last sentence. */
  private static final Pattern CAUSE_AND_FIX = Pattern.compile("(?s)(.+\\.) ([A-Z`].+)");

  /** From the worst. */
  enum Level {
    @JsonProperty("failing")
    FAILING,
    @JsonProperty("notice")
    NOTICE,
    @JsonProperty("ok")
    OK
  }

  /** One cause, and the indexes that suffer from it. */
  record Finding(List<String> indexes, String why, String fix) {}

  private record Symptom(Level level, String headline, String index, String message) {}

  static Verdict of(Reading reading, Duration maxLag) {
    if (reading.trouble() != null) {
      return new Verdict(
          Level.FAILING, "Search may be stale", List.of(finding(List.of(), reading.trouble())));
    }
    List<Symptom> symptoms =
        reading.status().indexes().stream()
            .sorted(Comparator.comparingDouble(Status.Index::lagSeconds).reversed())
            .flatMap(index -> symptoms(index, maxLag).stream())
            .sorted(Comparator.comparing(Symptom::level))
            .toList();
    if (symptoms.isEmpty()) {
      return new Verdict(Level.OK, "Search is up to date", List.of());
    }
    Map<String, List<String>> indexesByMessage = new LinkedHashMap<>();
    symptoms.forEach(symptom ->
        indexesByMessage
            .computeIfAbsent(symptom.message(), first -> new ArrayList<>())
            .add(symptom.index()));
    return new Verdict(
        symptoms.getFirst().level(),
        symptoms.getFirst().headline(),
        Lists.map(indexesByMessage.entrySet(), cause -> finding(cause.getValue(), cause.getKey())));
  }

  boolean healthy() {
    return level != Level.FAILING;
  }

  private static List<Symptom> symptoms(Status.Index index, Duration maxLag) {
    if (index.generations().isEmpty()) {
      return List.of(
          new Symptom(
              Level.FAILING,
              "An index is missing",
              index.name(),
              "It is in the file, and has no generation. Restart this gateway, which loads it."));
    }
    List<Symptom> symptoms = new ArrayList<>();
    delivery(index, maxLag).ifPresent(symptoms::add);
    if (index.parked() > 0) {
      symptoms.add(
          new Symptom(
              Level.NOTICE,
              "Some documents are stale",
              index.name(),
              Words.count(index.parked(), "document")
                  + " could not be indexed, for the reasons below. Mend each row, or mend the mapping and run `pgbell parked retry "
                  + index.name()
                  + "`."));
    }
    for (Status.Part part : index.generations()) {
      if (part.problem() != null && !part.equals(index.current())) {
        symptoms.add(
            new Symptom(
                Level.NOTICE,
                "A generation that is not serving has stopped",
                index.name(),
                part.problem()));
      }
    }
    return List.copyOf(symptoms);
  }

  private static Optional<Symptom> delivery(Status.Index index, Duration maxLag) {
    Status.Part part = index.current();
    Duration lag = Duration.ofMillis((long) (index.lagSeconds() * 1000));
    String behind = "Search is " + Words.duration(lag) + " behind";
    if (part.problem() != null) {
      return Optional.of(
          new Symptom(
              Level.FAILING,
              lag.toSeconds() == 0 ? "Search is not being updated" : behind + ", and stuck",
              index.name(),
              part.problem()));
    }
    if (!part.serving()) {
      return Optional.of(
          new Symptom(
              Level.NOTICE,
              "An index is still loading",
              index.name(),
              "It becomes searchable when its load ends. Wait: the progress is below."));
    }
    boolean late = lag.compareTo(maxLag) > 0;
    if (!late && !index.state().equals("catching up")) {
      return Optional.empty();
    }
    return Optional.of(
        new Symptom(
            late ? Level.FAILING : Level.NOTICE,
            behind,
            index.name(),
            part.reconciling()
                ? "It is being compared with the database, as it is after a TRUNCATE, a schema change or a restart of PostgreSQL. Wait: fresh changes are delivered meanwhile."
                : "Changes are waiting, and no delivery has failed. If the backlog is falling, wait; if not, check the load on Elasticsearch and run `pgbell check`, which finds joins that lack an index."));
  }

  private static Finding finding(List<String> indexes, String message) {
    List<String> names = indexes.stream().distinct().sorted().toList();
    Matcher parts = CAUSE_AND_FIX.matcher(message);
    return parts.matches()
        ? new Finding(names, parts.group(1), parts.group(2))
        : new Finding(names, message, "If this lasts, run `pgbell check`.");
  }
}
