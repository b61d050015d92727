package dev.pgbell.document;

import dev.pgbell.plan.KeyRange;
import dev.pgbell.plan.Plan;
import dev.pgbell.plan.render.KeySql;
import dev.pgbell.postgres.DatabaseException;
import dev.pgbell.postgres.Session;
import dev.pgbell.spi.Address;
import dev.pgbell.store.Generation;
import dev.pgbell.support.Lists;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Reads a generation's documents in pages of bounded size. A page is handed over with no lock held
 * on the application's tables. A row that cannot be rendered is found by halving, and marked.
 */
public final class DocumentReader {
  public static final int MAX_DOCUMENT_BYTES = 32 << 20;
  private static final int PAGE_BYTES = 4 << 20;
  private static final int MOST_ROWS = 5000;

  /** Only one document that is larger than a page is in memory at a time. */
  private static final Semaphore LARGE_DOCUMENT = new Semaphore(1);

  private final Plan plan;
  private final KeySql keys;
  private final PageQuery query;
  private final Transforms transforms;
  private volatile long typicalBytes = 16 << 10;

  DocumentReader(Plan plan, Generation generation, Transforms transforms) {
    this.plan = plan;
    this.transforms = transforms;
    this.keys = new KeySql(plan);
    this.query = new PageQuery(plan, generation);
  }

  /** Each id turns up in exactly one page, as a row or as absent. */
  public void read(Session session, List<String> ids, Consumer<Page> pages) {
    for (int start = 0; start < ids.size(); ) {
      int end = Math.min(ids.size(), start + rowsPerPage());
      read(session, ids.subList(start, end), PAGE_BYTES, true, pages);
      start = end;
    }
  }

  /**
   * Tells which rows belong. It spares the cost of rendering, unless a transform might drop one.
   */
  public void probe(Session session, List<String> ids, Consumer<Page> pages) {
    if (transforms.isEmpty()) {
      read(session, ids, PAGE_BYTES, false, pages);
    } else {
      read(session, ids, pages);
    }
  }

  /** Returns false, having passed on nothing, if the range has too many rows and must be split. */
  public boolean read(Session session, KeyRange range, Consumer<Page> pages) {
    int limit = 2 * MOST_ROWS;
    Optional<PageQuery.Result> whole =
        attempt(() -> query.run(session, keys.within(range), limit, PAGE_BYTES, true))
            .filter(
                result -> !result.cutOff() && result.count() / 2 <= transforms.affordableRows());
    if (whole.isPresent()) {
      readLeftOut(session, hand(whole.get(), List.of(), true, pages), pages);
      return true;
    }
    // Rows that share the last key cannot be split any further.
    List<String> ids = ids(session, range, limit);
    boolean listed =
        ids.size() < limit
            || (!range.upTo().isEmpty()
                && ids.getLast().equals(plan.idFormat().format(range.upTo())));
    if (listed) {
      read(session, ids.stream().distinct().toList(), pages);
    }
    return listed;
  }

  /** How many rows fill a page, judging by some from the start of the range. */
  public int measure(Session session, KeyRange range) {
    read(session, ids(session, range, 20), page -> {});
    return rowsPerPage();
  }

  public int rowsPerPage() {
    int most = Math.min(MOST_ROWS, transforms.affordableRows());
    return (int) Math.max(1, Math.min(most, PAGE_BYTES * 3L / 4 / typicalBytes));
  }

  /** The first rows of a range, or all of it if it has no more than that. */
  public KeyRange firstRows(Session session, KeyRange range, int rows) {
    List<List<String>> last =
        session.peek(keys.preamble() + keys.list(range, rows - 1, 1), row -> row.texts("key"));
    return last.isEmpty() ? range : range.endingAt(last.getFirst());
  }

  private List<String> ids(Session session, KeyRange range, int limit) {
    return session.peek(
        keys.preamble() + keys.list(range, 0, limit),
        row -> plan.idFormat().format(row.texts("key")));
  }

  private void read(
      Session session, List<String> ids, int budget, boolean rendered, Consumer<Page> pages) {
    readLeftOut(session, readOnce(session, ids, budget, rendered, pages), pages);
  }

  /** Returns the sizes of the documents that did not fit. */
  private Map<String, Long> readOnce(
      Session session, List<String> ids, int budget, boolean rendered, Consumer<Page> pages) {
    PageQuery.Result result = null;
    try {
      result = query.run(session, keysOf(ids), budget, rendered);
    } catch (DatabaseException e) {
      if (!e.isCausedByData()) {
        throw e;
      }
      if (ids.size() == 1) {
        pages.accept(unreadable(session, ids.getFirst(), e));
        return Map.of();
      }
    }
    if (result == null || (result.cutOff() && ids.size() > 1)) {
      Lists.halves(ids).forEach(half -> read(session, half, budget, rendered, pages));
      return Map.of();
    }
    return hand(result, ids, rendered, pages);
  }

  private Map<String, Long> hand(
      PageQuery.Result result, List<String> asked, boolean rendered, Consumer<Page> pages) {
    if (rendered && result.bytes() > 0) {
      typicalBytes = Math.max(1, result.bytes() / result.count());
    }
    Set<String> absent = new LinkedHashSet<>(asked);
    List<Found> rows = new ArrayList<>();
    for (Found found : result.page().rows()) {
      absent.remove(found.id());
      Long size = result.leftOut().get(found.id());
      if (size == null) {
        rows.add(found);
      } else if (size > MAX_DOCUMENT_BYTES) {
        result.leftOut().remove(found.id());
        rows.add(found.tooLarge(size));
      }
    }
    pages.accept(transforms.apply(result.page().with(rows, List.copyOf(absent))));
    return result.leftOut();
  }

  private void readLeftOut(Session session, Map<String, Long> sizes, Consumer<Page> pages) {
    List<String> group = new ArrayList<>();
    long bytes = 0;
    for (Map.Entry<String, Long> document : sizes.entrySet()) {
      if (document.getValue() > PAGE_BYTES) {
        readLarge(session, document.getKey(), pages);
        continue;
      }
      if (bytes + document.getValue() > PAGE_BYTES) {
        read(session, group, PAGE_BYTES, true, pages);
        group = new ArrayList<>();
        bytes = 0;
      }
      group.add(document.getKey());
      bytes += document.getValue();
    }
    if (!group.isEmpty()) {
      read(session, group, PAGE_BYTES, true, pages);
    }
  }

  private void readLarge(Session session, String id, Consumer<Page> pages) {
    LARGE_DOCUMENT.acquireUninterruptibly();
    try {
      readOnce(session, List.of(id), MAX_DOCUMENT_BYTES, true, pages);
    } finally {
      LARGE_DOCUMENT.release();
    }
  }

  /** Either the id is no key of this table, or something in its row makes an expression throw. */
  private Page unreadable(Session session, String id, DatabaseException failure) {
    Page empty = query.run(session, "false", 0, 0, false).page();
    if (attempt(() -> session.peek(keys.spelled(List.of(keyOf(id).orElseThrow())), row -> true))
        .isEmpty()) {
      return empty.with(List.of(), List.of(id));
    }
    Found unknown =
        new Found(
            new Address(id, null),
            VersionSource.of(plan).ofRow(0, empty.position()) + empty.offset(),
            null,
            null,
            null);
    Found found =
        attempt(() ->
                query.run(session, keys.among(keysOf(List.of(id))), 1, 0, false).page().rows())
            .flatMap(rows -> rows.stream().filter(row -> row.id().equals(id)).findFirst())
            .orElse(unknown);
    return empty.with(
        List.of(found.faulty("PostgreSQL cannot render it: " + failure.reason() + ".")), List.of());
  }

  private static <T> Optional<T> attempt(Supplier<T> read) {
    try {
      return Optional.of(read.get());
    } catch (DatabaseException e) {
      if (e.isCausedByData()) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private List<List<String>> keysOf(List<String> ids) {
    return ids.stream().flatMap(id -> keyOf(id).stream()).toList();
  }

  private Optional<List<String>> keyOf(String id) {
    return id.indexOf('\0') < 0 ? plan.idFormat().parse(id) : Optional.empty();
  }
}
