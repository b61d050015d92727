package dev.pgbell.maintain;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.pgbell.document.Found;
import dev.pgbell.document.Ids;
import dev.pgbell.document.Outlet;
import dev.pgbell.postgres.Database;
import dev.pgbell.spi.Address;
import dev.pgbell.spi.StoredDocument;
import dev.pgbell.support.Lists;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Tells real differences from changes that were on their way. It reads the sink, then the database,
 * waits for delivery, and looks again. Any change that the database showed would by then have given
 * the stored document a new version, so a difference at an unchanged version is real.
 */
record SecondLook(Database database, Outlet outlet) {
  /** An absent document has no version, and a row can come and go, so there is a third look. */
  private static final int LOOKS = 3;

  /** {@code state} is whatever must stay the same for the difference to count. */
  private record Sighting(Difference difference, String state) {}

  List<Difference> confirm(List<Address> suspects) throws InterruptedException {
    Map<Address, Sighting> standing = look(suspects);
    for (int look = 1; look < LOOKS && !standing.isEmpty(); look++) {
      Deliveries.await(database, outlet.generation());
      Map<Address, Sighting> earlier = standing;
      standing = look(List.copyOf(earlier.keySet()));
      standing
          .entrySet()
          .removeIf(now ->
              !now.getValue().state().equals(requireNonNull(earlier.get(now.getKey())).state()));
    }
    return Lists.map(standing.values(), Sighting::difference);
  }

  private Map<Address, Sighting> look(List<Address> addresses) {
    Map<Address, Sighting> sightings = new LinkedHashMap<>();
    for (List<Address> chunk : Lists.chunks(addresses, outlet.reader().rowsPerPage())) {
      Map<Address, StoredDocument> stored =
          outlet
              .sink()
              .fetch(
                  outlet.destination(),
                  chunk.stream().filter(address -> Ids.isUsable(address.id())).toList());
      Map<String, List<Address>> byId = chunk.stream().collect(groupingBy(Address::id));
      BiConsumer<String, @Nullable Found> judge =
          (id, row) ->
              byId.getOrDefault(id, List.of())
                  .forEach(address ->
                      sight(address, row, stored.get(address))
                          .ifPresent(sighting -> sightings.put(address, sighting)));
      database.change(session ->
          outlet
              .reader()
              .read(
                  session,
                  List.copyOf(byId.keySet()),
                  page -> {
                    page.rows().forEach(row -> judge.accept(row.id(), row.belongs() ? row : null));
                    page.absent().forEach(id -> judge.accept(id, null));
                  }));
    }
    return sightings;
  }

  private Optional<Sighting> sight(
      Address address, @Nullable Found row, @Nullable StoredDocument stored) {
    if (stored == null) {
      return row == null || !row.address().equals(address)
          ? Optional.empty()
          : Optional.of(
              new Sighting(
                  new Difference(
                      Difference.Kind.MISSING,
                      address,
                      Optional.ofNullable(row.fault()).stream().toList()),
                  "written by " + row.writer()));
    }
    String state = "stored at " + stored.version();
    if (row == null || !row.address().equals(address)) {
      return Optional.of(
          new Sighting(
              new Difference(
                  row == null ? Difference.Kind.LEFT_OVER : Difference.Kind.DUPLICATED,
                  address,
                  List.of()),
              state));
    }
    List<String> fields = Contents.differences(outlet, row, stored);
    return fields.isEmpty()
        ? Optional.empty()
        : Optional.of(new Sighting(new Difference(Difference.Kind.STALE, address, fields), state));
  }
}
