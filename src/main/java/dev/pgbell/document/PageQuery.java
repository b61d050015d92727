package dev.pgbell.document;

import static java.util.Objects.requireNonNull;

import dev.pgbell.plan.Plan;
import dev.pgbell.plan.Table;
import dev.pgbell.plan.render.KeySql;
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
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One statement that reads a generation's rows. */
final class PageQuery {
  static final Duration USABLE_FOR = Duration.ofSeconds(10);
  private static final byte[] LEFT_OUT = {};

  /** Up to this many keys, planning the query would take about as long as running it. */
  private static final int FEW_KEYS = 100;

  /** A plan that is made while a table is small must still do when the table has grown. */
  private static final String LASTING_PLAN =
      "SET LOCAL plan_cache_mode = force_generic_plan; SET LOCAL enable_seqscan = off;\n";

  /**
   * A page, less the documents that did not fit its budget.
   *
   * @param leftOut the sizes of those, by id
   * @param cutOff whether the limit on rows was reached, so that some may be missing
   * @param count how many rows met the condition
   * @param bytes the size of all their documents
   */
  record Result(Page page, Map<String, Long> leftOut, boolean cutOff, int count, long bytes) {}

  private final Plan plan;
  private final Generation generation;
  private final ReadSql sql;
  private final KeySql keySql;
  private final VersionSource versions;
  private final List<String> keyColumns;
  private final boolean keepsPlan;

  PageQuery(Plan plan, Generation generation) {
    this.plan = plan;
    this.generation = generation;
    this.sql = new ReadSql(plan);
    this.keySql = new KeySql(plan);
    this.versions = VersionSource.of(plan);
    this.keyColumns =
        IntStream.rangeClosed(1, plan.key().size()).mapToObj(number -> "key_" + number).toList();
    // A kept plan would lock every partition, and miss changes to a type that users' SQL looks
    // into.
    this.keepsPlan =
        plan.searchPath().isEmpty()
            && plan.tables().stream().allMatch(table -> table.kind() == Table.Kind.PLAIN);
  }

  /** The limit on rows is reached only where many of them share a key. */
  Result run(Session session, List<List<String>> keys, int budget, boolean rendered) {
    int limit = 2 * Math.max(keys.size(), FEW_KEYS) + 100;
    if (!keepsPlan || keys.size() > FEW_KEYS) {
      return run(session, keySql.among(keys), limit, budget, rendered);
    }
    String query =
        LASTING_PLAN
            + sql.versioned(generation.id(), keySql.amongParameters(), limit, budget, rendered);
    return read(limit, reader -> session.peekOften(query, reader, keySql.parameters(keys)));
  }

  Result run(Session session, String condition, int limit, int budget, boolean rendered) {
    String query = sql.versioned(generation.id(), condition, limit, budget, rendered);
    // now() and a foreign table's snapshot last as long as the transaction, so a second read in it
    // would give old content a new version.
    return read(
        limit,
        reader ->
            plan.unsteady() ? session.peekAfresh(query, reader) : session.peek(query, reader));
  }

  private Result read(int limit, Function<Row.Reader<Boolean>, List<Boolean>> query) {
    Reading reading = new Reading();
    List<Boolean> lines = query.apply(reading::next);
    if (lines.isEmpty()) {
      throw dropped();
    }
    reading.leftOut.keySet().removeIf(id -> requireNonNull(reading.rows.get(id)).fault() != null);
    Page page =
        new Page(
            reading.offset,
            reading.position,
            List.copyOf(reading.rows.values()),
            List.of(),
            Deadline.after(USABLE_FOR));
    int count = lines.size() - 1;
    return new Result(page, reading.leftOut, count == limit, count, reading.bytes);
  }

  /** Takes in a result. Its header has the position as its version, and the offset as its size. */
  private final class Reading {
    final Map<String, Found> rows = new LinkedHashMap<>();
    final Map<String, Long> leftOut = new LinkedHashMap<>();
    long position;
    long offset;
    long bytes;

    boolean next(Row row) throws SQLException {
      Address address = address(row);
      if (address == null) {
        position = row.number("version");
        offset = row.number("size");
      } else if (offset == 0) {
        throw dropped();
      } else {
        add(address, row);
      }
      return true;
    }

    private void add(Address address, Row row) throws SQLException {
      byte[] json = row.bytes("document");
      Long size = json == null ? row.numberOrNull("size") : Long.valueOf(json.length);
      if (json == null && size != null) {
        json = LEFT_OUT;
        leftOut.put(address.id(), size);
      }
      bytes += size == null ? 0 : size;
      long version = versions.ofRow(row.number("version"), position) + offset;
      rows.merge(
          address.id(),
          checked(new Found(address, version, row.textOrNull("writer"), json, null)),
          PageQuery::sameKey);
    }
  }

  private PgbellException dropped() {
    return new PgbellException(generation + " was dropped meanwhile.");
  }

  /** Null for the header. */
  private @Nullable Address address(Row row) throws SQLException {
    List<String> key = new ArrayList<>(keyColumns.size());
    for (String column : keyColumns) {
      String value = row.textOrNull(column);
      if (value == null) {
        return null;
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
