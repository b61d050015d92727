package dev.pgbell.report;

import dev.pgbell.postgres.Session;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A row of the view {@code pgbell.status}, and whether a reconcile is waiting. */
record Figures(
    long backlog, Duration lag, long parked, boolean reconciling, @Nullable String problem) {
  static Map<Integer, Figures> byGeneration(Session session) {
    return session
        .query(
            """
            SELECT g.id, backlog, extract(epoch FROM lag) AS lag, parked, s.problem,
                   (SELECT min(not_before) FROM pgbell.staging
                    WHERE (definition, generation, lane) = (g.definition, g.id, 4)) IS NOT NULL AS reconciling
            FROM pgbell.status s JOIN pgbell.generation g ON (g.index_name, g.number) = (s.index_name, s.generation)
            """,
            row ->
                Map.entry(
                    row.integer("id"),
                    new Figures(
                        row.number("backlog"),
                        row.duration("lag"),
                        row.number("parked"),
                        row.flag("reconciling"),
                        row.textOrNull("problem"))))
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }
}
