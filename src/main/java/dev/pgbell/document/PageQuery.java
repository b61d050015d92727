package dev.pgbell.document;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgbell.plan.Plan;
import dev.pgbell.plan.render.ReadSql;
import dev.pgbell.postgres.Row;
import dev.pgbell.postgres.Session;
import dev.pgbell.spi.Address;
import dev.pgbell.spi.PgbellException;
import dev.pgbell.spi.Sink;
import dev.pgbell.store.Generation;
import dev.pgbell.support.Deadline;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** One statement that reads a generation's rows. */
final class PageQuery {
  static final Duration USABLE_FOR = Duration.ofSeconds(10);
  private static final byte[] LEFT_OUT = {};
  private static final Address HEADER = new Address("", "");

  /**
   * A page, less the documents that did not fit its budget.
   *
   * @param leftOut the sizes of those, by id
   * @param count how many rows met the condition
   * @param bytes the size of all their documents
   */
  record Result(Page page, Map<String, Long> leftOut, int count, long bytes) {}

  /**
   * The first line is the header, which has the position as its version and the offset as its size.
   */
  private record Line(Found found, long size) {}

  private final Plan plan;
  private final Generation generation;
  private final ReadSql sql;
  private final VersionSource versions;
  private final List<String> keyColumns;

  PageQuery(Plan plan, Generation generation) {
    this.plan = plan;
    this.generation = generation;
    this.sql = new ReadSql(plan);
    this.versions = VersionSource.of(plan);
    this.keyColumns =
        IntStream.rangeClosed(1, plan.key().size()).mapToObj(number -> "key_" + number).toList();
  }

  Result run(Session session, String condition, int limit, int budget, boolean rendered) {
    String query = sql.versioned(generation.id(), condition, limit, budget, rendered);
    // now() and a foreign table's snapshot last as long as the transaction, so a second read in it
    // would give old content a new version.
    List<Line> lines =
        plan.unsteady() ? session.peekAfresh(query, this::line) : session.peek(query, this::line);
    Deadline usableUntil = Deadline.after(USABLE_FOR);
    if (lines.isEmpty() || !lines.get(0).found().address().equals(HEADER)) {
      throw new PgbellException(generation + " was dropped meanwhile.");
    }
    long position = lines.get(0).found().version();
    long offset = lines.get(0).size();
    Map<String, Found> rows = new LinkedHashMap<>();
    Map<String, Long> leftOut = new LinkedHashMap<>();
    long bytes = 0;
    for (Line line : lines.subList(1, lines.size())) {
      Found read = line.found();
      Found found =
          checked(
              new Found(
                  read.address(),
                  versions.ofRow(read.version(), position) + offset,
                  read.writer(),
                  read.json(),
                  null));
      rows.merge(found.id(), found, PageQuery::sameKey);
      bytes += line.size();
      if (found.json() == LEFT_OUT) {
        leftOut.put(found.id(), line.size());
      }
    }
    leftOut.keySet().removeIf(id -> requireNonNull(rows.get(id)).fault() != null);
    return new Result(
        new Page(offset, position, List.copyOf(rows.values()), List.of(), usableUntil),
        leftOut,
        lines.size() - 1,
        bytes);
  }

  private Line line(Row row) throws SQLException {
    Long size = row.numberOrNull("size");
    byte[] json = size == null ? null : requireNonNullElse(row.bytes("document"), LEFT_OUT);
    return new Line(
        new Found(address(row), row.number("version"), row.textOrNull("writer"), json, null),
        size == null ? 0 : size);
  }

  private Address address(Row row) throws SQLException {
    List<String> key = new ArrayList<>(keyColumns.size());
    for (String column : keyColumns) {
      String value = row.textOrNull(column);
      if (value == null) {
        return HEADER;
      }
      key.add(value);
    }
    return Ids.address(plan.idFormat().format(key), row.textOrNull("routing"));
  }

  private static Found checked(Found found) {
    return !found.belongs() || Ids.isUsable(found.id())
        ? found
        : found.faulty(
            "An id must have from 1 to "
                + Sink.MAX_ID_BYTES
                + " bytes. Use another key, or leave the row out with \"where\".");
  }

  private static Found sameKey(Found first, Found second) {
    if (first.belongs() && second.belongs()) {
      return first.faulty(
          "Several rows have this key. Remove one, or name columns under \"key\" that tell them apart.");
    }
    return first.belongs() ? first : second;
  }
}
