package dev.pgbell.maintain;

import dev.pgbell.config.InvalidInputException;
import dev.pgbell.document.Outlet;
import dev.pgbell.plan.Column;
import dev.pgbell.plan.IdFormat;
import dev.pgbell.postgres.DatabaseException;
import dev.pgbell.postgres.Session;
import dev.pgbell.support.Lists;
import dev.pgbell.support.Words;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Ids that somebody typed or exported, as the documents have them. */
record GivenIds(Set<String> ids, Set<String> withoutRow) {
  /** An id that neither a row nor a document has may be another spelling of one, or a mistake. */
  static GivenIds read(Session session, Outlet outlet, Set<String> given) {
    Set<String> unknown = withoutRow(session, outlet, given);
    outlet
        .sink()
        .locate(outlet.destination(), List.copyOf(unknown))
        .forEach(held -> unknown.remove(held.id()));
    Set<String> ids = new LinkedHashSet<>(given);
    ids.removeAll(unknown);
    ids.addAll(respell(session, outlet, List.copyOf(unknown)));
    return new GivenIds(ids, withoutRow(session, outlet, ids));
  }

  private static Set<String> withoutRow(Session session, Outlet outlet, Set<String> ids) {
    Set<String> absent = new LinkedHashSet<>();
    outlet.reader().probe(session, List.copyOf(ids), page -> absent.addAll(page.absent()));
    return absent;
  }

  private static List<String> respell(Session session, Outlet outlet, List<String> ids) {
    IdFormat format = outlet.plan().idFormat();
    List<List<String>> keys =
        Lists.map(ids, id -> format.parse(id).orElseThrow(() -> refusal(outlet, id, "")));
    try {
      return session.peek(
          outlet.keys().preamble() + outlet.keys().spelled(keys),
          row -> format.format(row.texts("key")));
    } catch (DatabaseException e) {
      if (!e.isCausedByData()) {
        throw e;
      }
      if (ids.size() == 1) {
        throw refusal(
            outlet,
            ids.getFirst(),
            " of type " + String.join(", ", Lists.map(outlet.plan().key(), Column::type)));
      }
      return Lists.halves(ids).stream()
          .flatMap(half -> respell(session, outlet, half).stream())
          .toList();
    }
  }

  private static InvalidInputException refusal(Outlet outlet, String id, String types) {
    return new InvalidInputException(
        "\"%s\" cannot be an id of %s, whose ids are %s%s. Nothing was staged. Give only ids, one on each line of a file, with no heading or quotes."
            .formatted(
                Words.shorten(Words.oneLine(id), 80),
                outlet.generation().index(),
                outlet.plan().idFormat().describe(outlet.plan().key()),
                types));
  }
}
