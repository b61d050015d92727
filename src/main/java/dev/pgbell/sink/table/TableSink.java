package dev.pgbell.sink.table;

import static java.util.Objects.requireNonNull;

import dev.pgbell.postgres.Database;
import dev.pgbell.postgres.DatabaseException;
import dev.pgbell.postgres.Row;
import dev.pgbell.postgres.Session;
import dev.pgbell.postgres.Sql;
import dev.pgbell.spi.Address;
import dev.pgbell.spi.Destination;
import dev.pgbell.spi.Inventory;
import dev.pgbell.spi.Layout;
import dev.pgbell.spi.Outcome;
import dev.pgbell.spi.Sink;
import dev.pgbell.spi.SinkException;
import dev.pgbell.spi.StoredDocument;
import dev.pgbell.spi.Write;
import dev.pgbell.support.Deadline;
import dev.pgbell.support.Lists;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Keeps each generation in a table, behind a view that shows one column for each field. */
public final class TableSink implements Sink {
  private static final int SCAN_PAGE = 2000;
  private static final Duration PURGE_EVERY = Duration.ofMinutes(1);

  private final Database database;
  private final boolean elsewhere;
  private final String schema;
  private final UnaryOperator<String> viewOfIndex;
  private final Columns columns;
  private final Map<Destination, Deadline> nextPurge = new ConcurrentHashMap<>();

  /**
   * The database stays its owner's to close.
   *
   * @param elsewhere whether it is another than the one that is read, and so is shared with its
   *     copies
   */
  public TableSink(
      Database database,
      boolean elsewhere,
      String schema,
      UnaryOperator<String> viewOfIndex,
      Columns columns) {
    this.database = database;
    this.elsewhere = elsewhere;
    this.schema = schema;
    this.viewOfIndex = viewOfIndex;
    this.columns = columns;
  }

  @Override
  public String nameOf(Destination destination) {
    return schema
        + "."
        + Relations.tableName(viewOfIndex.apply(destination.index()), destination.number());
  }

  @Override
  public List<String> check(Destination destination, Layout layout) {
    boolean mayCreate =
        run(
            destination,
            relations ->
                relations
                    .session()
                    .ask(
                        "SELECT coalesce(has_schema_privilege(to_regnamespace(?), 'CREATE'), false) AS yes",
                        Sql.identifier(schema)));
    return mayCreate
        ? List.of()
        : List.of(
            "The sink cannot create tables in the schema "
                + schema
                + ". Create the schema, and grant this role USAGE and CREATE on it.");
  }

  @Override
  public Inventory inventory(String index, String owner) {
    return run(new Destination(index, 0, owner, null), Relations::inventory);
  }

  @Override
  public String create(Destination destination, Layout layout) {
    return run(destination, relations -> relations.create(destination.number(), columns));
  }

  @Override
  public boolean finishLoading(Destination destination, Layout layout) {
    change(destination, relations -> relations.finish(destination.number(), columns));
    return true;
  }

  @Override
  public void serve(Destination destination) {
    change(destination, relations -> relations.serve(destination.number()));
  }

  @Override
  public void drop(Destination destination) {
    change(destination, relations -> relations.drop(destination.number()));
    nextPurge.remove(destination);
  }

  @Override
  public boolean claim(Destination destination) {
    return elsewhere
        && run(destination, relations -> relations.setClaimed(destination.number(), true));
  }

  @Override
  public boolean isClaimed(Destination destination) {
    return elsewhere && run(destination, relations -> relations.isClaimed(destination.number()));
  }

  @Override
  public void dismissClaim(Destination destination) {
    change(destination, relations -> relations.setClaimed(destination.number(), false));
  }

  @Override
  public void transfer(Destination destination, String newOwner) {
    change(destination, relations -> relations.transfer(destination.number(), newOwner));
  }

  @Override
  public List<Outcome> write(Destination destination, List<Write> writes) {
    Rows rows = new Rows(tableOf(destination), columns);
    Outcome[] outcomes = new Outcome[writes.size()];
    Arrays.fill(outcomes, Outcome.APPLIED);
    // One statement cannot change a row twice, so a repeated id starts another.
    Map<String, Integer> round = new LinkedHashMap<>();
    for (int i = 0; i < writes.size(); i++) {
      Write write = writes.get(i);
      Optional<String> misfit = rows.misfit(write);
      if (misfit.isPresent()) {
        outcomes[i] = new Outcome.Rejected(misfit.get());
      } else if (write.json() != null || isStorable(write.address().id())) {
        if (round.containsKey(write.address().id())) {
          apply(destination, rows, writes, List.copyOf(round.values()), outcomes);
          round.clear();
        }
        round.put(write.address().id(), i);
      }
    }
    if (!round.isEmpty()) {
      apply(destination, rows, writes, List.copyOf(round.values()), outcomes);
      purgeIfDue(destination, rows);
    }
    return List.of(outcomes);
  }

  /** Applies the writes at these positions, and finds a document that does not fit by halving. */
  private void apply(
      Destination destination,
      Rows rows,
      List<Write> writes,
      List<Integer> positions,
      Outcome[] outcomes) {
    try {
      Map<String, Long> higher =
          onTable(
              destination,
              session -> {
                Relations.waitForLocks(session);
                return rows.upsert(session, Lists.map(positions, writes::get));
              });
      for (int position : positions) {
        Long stored = higher.get(writes.get(position).address().id());
        if (stored != null) {
          outcomes[position] = new Outcome.Conflict(stored);
        }
      }
    } catch (SinkException e) {
      if (!(e.getCause() instanceof DatabaseException cause && cause.isCausedByData())) {
        throw e;
      }
      if (positions.size() > 1) {
        Lists.halves(positions).forEach(half -> apply(destination, rows, writes, half, outcomes));
      } else if (writes.get(positions.getFirst()).json() == null) {
        throw e;
      } else {
        outcomes[positions.getFirst()] =
            new Outcome.Rejected("The table refused it: " + cause.reason() + ".");
      }
    }
  }

  private void purgeIfDue(Destination destination, Rows rows) {
    if (nextPurge.getOrDefault(destination, Deadline.now()).hasPassed()) {
      boolean more = onTable(destination, rows::purge);
      nextPurge.put(destination, Deadline.after(more ? Duration.ZERO : PURGE_EVERY));
    }
  }

  @Override
  public Map<Address, StoredDocument> fetch(Destination destination, List<Address> addresses) {
    return onTable(
            destination,
            session ->
                session.query(
                    """
                    SELECT _id, _version, (to_jsonb(stored.*) - ?)::text AS document
                    FROM %s AS stored WHERE _id = ANY (?) AND _deleted_at IS NULL\
                    """
                        .formatted(tableOf(destination)),
                    row ->
                        Map.entry(
                            address(row),
                            new StoredDocument(
                                row.number("_version"), requireNonNull(row.bytes("document")))),
                    Rows.OWN_COLUMNS,
                    storable(Lists.map(addresses, Address::id))))
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  @Override
  public JsonNode normalize(JsonNode document) {
    return columns.normalize(document);
  }

  @Override
  public long count(Destination destination) {
    return onTable(
        destination,
        session -> {
          session.allowSlowStatements();
          return session.one(
              "SELECT count(*) FROM " + tableOf(destination) + " WHERE _deleted_at IS NULL",
              row -> row.number("count"));
        });
  }

  @Override
  public void scan(Destination destination, int slice, int slices, Consumer<List<Address>> pages) {
    String condition =
        "_id > ? AND (hashtext(_id) & 2147483647) % ? = ? ORDER BY _id LIMIT " + SCAN_PAGE;
    for (List<Address> page = addresses(destination, condition, "", slices, slice);
        !page.isEmpty();
        page = addresses(destination, condition, page.getLast().id(), slices, slice)) {
      pages.accept(page);
    }
  }

  @Override
  public List<Address> locate(Destination destination, List<String> ids) {
    return addresses(destination, "_id = ANY (?)", storable(ids));
  }

  private List<Address> addresses(Destination destination, String condition, Object... parameters) {
    return onTable(
        destination,
        session ->
            session.query(
                "SELECT _id FROM "
                    + tableOf(destination)
                    + " WHERE _deleted_at IS NULL AND "
                    + condition,
                TableSink::address,
                parameters));
  }

  private static Address address(Row row) throws SQLException {
    return new Address(row.text("_id"), null);
  }

  private static List<String> storable(List<String> ids) {
    return ids.stream().filter(TableSink::isStorable).toList();
  }

  private static boolean isStorable(String id) {
    return id.indexOf('\0') < 0;
  }

  private String tableOf(Destination destination) {
    return Sql.qualified(
        schema, Relations.tableName(viewOfIndex.apply(destination.index()), destination.number()));
  }

  private <T> T onTable(Destination destination, Function<Session, T> work) {
    return run(
        destination,
        relations -> {
          relations.require(destination.number());
          return work.apply(relations.session());
        });
  }

  private void change(Destination destination, Consumer<Relations> work) {
    run(
        destination,
        relations -> {
          work.accept(relations);
          return true;
        });
  }

  /** One transaction. Only a commit that fails may have been carried out all the same. */
  private <T> T run(Destination destination, Function<Relations, T> work) {
    SinkException.Kind ifLost = SinkException.Kind.UNAVAILABLE;
    String view = viewOfIndex.apply(destination.index());
    try (Session session = database.begin()) {
      T result =
          work.apply(
              new Relations(session, schema, view, destination.index(), destination.owner()));
      ifLost = SinkException.Kind.UNANSWERED;
      session.commit();
      return result;
    } catch (DatabaseException e) {
      throw new SinkException(
          e.mayPass() ? ifLost : SinkException.Kind.REFUSED,
          "The table " + schema + "." + view + " cannot be kept. " + e.getMessage() + fixFor(e),
          e);
    }
  }

  private String fixFor(DatabaseException e) {
    if (e.hasState("42501", "3F000")) {
      return " The schema "
          + schema
          + " must exist, and this role must be able to create tables in it and own those of pgbell.";
    }
    return e.hasState("2BP01") ? " Drop what depends on it, try again, and create that anew." : "";
  }
}
