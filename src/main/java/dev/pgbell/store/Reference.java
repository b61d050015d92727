package dev.pgbell.store;

import static java.util.Objects.requireNonNull;

import dev.pgbell.plan.KeyRange;
import dev.pgbell.spi.Address;
import dev.pgbell.support.Lists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A request to look at rows again.
 *
 * @param source the position in the plan of the table that {@code keys} come from
 * @param keys tuples laid end to end
 * @param version the row version at which to delete, if the row is gone
 * @param origin the transaction that caused it, or null for the one that stages it
 * @param waitedNanos how long it had been staged when it was claimed
 */
public record Reference(
    Kind kind,
    int source,
    List<@Nullable String> keys,
    @Nullable Long version,
    @Nullable Long origin,
    long waitedNanos) {
  private static final int MOST_TUPLES = 1000;

  /** What the tuples are. */
  public enum Kind {
    /** The staged columns of a source's rows. */
    ROWS,
    /** The same, for rows that lead to too many documents for one batch. */
    FAN_OUT,
    /** Keys of documents. */
    KEYS,
    /** Ids that somebody asked about. */
    IDS,
    /** Ids, each with a routing value under which the sink may hold it. */
    ADDRESSES,
    /** The bounds of a range to load. */
    RANGE,
    /** The bounds of a range to cut into ranges that fit a batch. */
    SPLIT,
    /** None: the whole generation is to be compared with the database. */
    RECONCILE
  }

  public static Reference of(
      Kind kind, int source, Collection<? extends List<? extends @Nullable String>> tuples) {
    List<@Nullable String> keys = new ArrayList<>();
    tuples.forEach(keys::addAll);
    return new Reference(kind, source, keys, null, null, 0);
  }

  public static Reference reconcile() {
    return of(Kind.RECONCILE, 0, List.<List<String>>of());
  }

  public static List<Reference> toIds(List<String> ids) {
    return Lists.map(Lists.chunks(ids, MOST_TUPLES), chunk -> of(Kind.IDS, 0, List.of(chunk)));
  }

  public static List<Reference> toAddresses(List<Address> addresses) {
    return Lists.map(
        Lists.chunks(addresses, MOST_TUPLES),
        chunk -> of(Kind.ADDRESSES, 0, Lists.map(chunk, Reference::tuple)));
  }

  /** An open end is stored as a key of nulls. */
  public static Reference toRange(Kind kind, KeyRange range, int width) {
    List<@Nullable String> keys = new ArrayList<>();
    for (List<String> bound : List.of(range.after(), range.upTo())) {
      for (int i = 0; i < width; i++) {
        keys.add(bound.isEmpty() ? null : bound.get(i));
      }
    }
    return new Reference(kind, 0, keys, null, null, 0);
  }

  public Reference carrying(long deleteVersion) {
    return new Reference(kind, source, keys, deleteVersion, origin, waitedNanos);
  }

  public Reference causedBy(@Nullable Long transaction) {
    return new Reference(kind, source, keys, version, transaction, waitedNanos);
  }

  /** The tuples that have no null in them, since a null joins nothing and identifies nothing. */
  public List<List<String>> tuples(int width) {
    List<List<String>> tuples = new ArrayList<>();
    for (int start = 0; start < keys.size(); start += width) {
      List<String> tuple = values(start, width);
      if (tuple.size() == width) {
        tuples.add(tuple);
      }
    }
    return tuples;
  }

  public List<Address> addresses() {
    return IntStream.range(0, keys.size() / 2)
        .mapToObj(i -> new Address(requireNonNull(keys.get(2 * i)), keys.get(2 * i + 1)))
        .toList();
  }

  public KeyRange range() {
    int width = keys.size() / 2;
    return new KeyRange(values(0, width), values(width, width));
  }

  /** The values that are not null, among {@code count} from {@code start}. */
  public List<String> values(int start, int count) {
    List<String> values = new ArrayList<>(count);
    for (String value : keys.subList(start, start + count)) {
      if (value != null) {
        values.add(value);
      }
    }
    return values;
  }

  private static List<@Nullable String> tuple(Address address) {
    return Arrays.<@Nullable String>asList(address.id(), address.routing());
  }
}
