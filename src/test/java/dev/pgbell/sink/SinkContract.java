package dev.pgbell.sink;

import static dev.pgbell.sink.Samples.FIRST;
import static dev.pgbell.sink.Samples.LAYOUT;
import static dev.pgbell.sink.Samples.OWNER;
import static dev.pgbell.sink.Samples.SECOND;
import static dev.pgbell.sink.Samples.assertFails;
import static dev.pgbell.sink.Samples.at;
import static dev.pgbell.sink.Samples.delete;
import static dev.pgbell.sink.Samples.put;
import static dev.pgbell.sink.Samples.reason;
import static dev.pgbell.spi.Outcome.APPLIED;
import static dev.pgbell.testing.Json.json;
import static dev.pgbell.testing.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgbell.spi.Address;
import dev.pgbell.spi.Destination;
import dev.pgbell.spi.Inventory;
import dev.pgbell.spi.Outcome;
import dev.pgbell.spi.Sink;
import dev.pgbell.spi.SinkException;
import dev.pgbell.spi.Write;
import dev.pgbell.support.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the gateway relies on in every {@link Sink}. A sink's own test extends this. */
public abstract class SinkContract {
  @AutoClose protected Sink sink;

  /** A sink that holds nothing yet, and that no other test sees. */
  protected abstract Sink openEmptySink();

  /** A document that the sink cannot take, and a word of the reason that it gives. */
  public record Misfit(String document, String reason) {}

  protected Misfit misfit() {
    return new Misfit("{\"price\": \"dear\"}", "dear");
  }

  @BeforeEach
  void open() {
    sink = openEmptySink();
  }

  @Test
  void checkingChangesNothing() {
    assertThat(sink.check(FIRST, LAYOUT)).isEmpty();
    assertThat(sink.inventory("items", OWNER))
        .isEqualTo(new Inventory(Map.of(), Set.of(), 0, null));
  }

  @Test
  void theNameLeadsToOneGenerationAtATime() throws InterruptedException {
    String first = sink.create(FIRST, LAYOUT);
    String second = sink.create(SECOND, LAYOUT);
    sink.create(new Destination("items_v2", 7, OWNER, null), LAYOUT);
    Map<Integer, String> both = Map.of(1, first, 2, second);
    assertThat(sink.nameOf(FIRST)).isNotEqualTo(sink.nameOf(SECOND));
    assertThat(sink.inventory("items", OWNER)).isEqualTo(new Inventory(both, Set.of(), 2, null));

    sink.write(SECOND, List.of(put("1", 2)));
    eventually(() -> assertThat(sink.finishLoading(SECOND, LAYOUT)).isTrue());
    sink.compact(SECOND);
    assertThat(sink.count(SECOND)).isOne();
    assertThat(sink.count(FIRST)).isZero();

    for (Destination next : List.of(FIRST, SECOND, SECOND, FIRST)) {
      sink.serve(next);
      assertThat(sink.inventory("items", OWNER))
          .isEqualTo(new Inventory(both, Set.of(next.number()), 2, null));
    }
    sink.drop(SECOND);
    sink.drop(SECOND);
    assertThat(sink.inventory("items", OWNER).owned()).containsOnlyKeys(1);
  }

  @Test
  void creatingAgainKeepsTheGenerationUnlessItWasDropped() {
    String identity = sink.create(FIRST, LAYOUT);
    sink.write(FIRST, List.of(put("1", 2)));

    assertThat(sink.create(FIRST, LAYOUT)).isEqualTo(identity);
    assertThat(versions("1")).containsEntry("1", 2L);

    sink.drop(FIRST);
    assertThat(sink.create(FIRST, LAYOUT)).isNotEqualTo(identity);
    assertThat(versions("1")).isEmpty();
  }

  @Test
  void aTransferredGenerationIsClosedToItsOldOwner() {
    String identity = sink.create(FIRST, LAYOUT);
    sink.serve(FIRST);

    sink.transfer(FIRST, "moved");
    sink.transfer(FIRST, "too late");

    assertThat(sink.inventory("items", "moved"))
        .isEqualTo(new Inventory(Map.of(1, identity), Set.of(1), 1, null));
    assertThatThrownBy(() -> sink.write(FIRST, List.of(put("1", 2))))
        .isInstanceOf(SinkException.class);
  }

  @Test
  void aVersionNeverGoesBack() {
    sink.create(FIRST, LAYOUT);
    long high = 1L << 60;

    assertThat(
            sink.write(
                FIRST,
                List.of(
                    put("1", 4),
                    put("1", 4),
                    put("1", 2),
                    delete("1", 3),
                    put("2", high),
                    put("2", 2))))
        .containsExactly(
            APPLIED,
            APPLIED,
            new Outcome.Conflict(4),
            new Outcome.Conflict(4),
            APPLIED,
            new Outcome.Conflict(high));
    assertThat(sink.write(FIRST, List.of(delete("1", 7), delete("never", 9))))
        .containsExactly(APPLIED, APPLIED);
    assertThat(sink.write(FIRST, List.of(put("1", 6), put("never", 8), put("never", 10))))
        .containsExactly(new Outcome.Conflict(7), new Outcome.Conflict(9), APPLIED);

    assertThat(versions("1", "2", "never")).isEqualTo(Map.of("2", high, "never", 10L));
    sink.refresh(FIRST);
    assertThat(sink.count(FIRST)).isEqualTo(2);
  }

  @Test
  void idsAndDocumentsComeBackAsTheyWent() {
    sink.create(FIRST, LAYOUT);
    String document =
        "{\"name\": \"}\\\"\\n é 🔔\",\r\n \"price\": 12345678901234567890.1234567890}";
    List<String> ids =
        List.of("a\"b\\c", "line\nbreak", "a/b?c#d, e", "🔔", "é".repeat(Sink.MAX_ID_BYTES / 2));
    List<Address> addresses = Lists.map(ids, Samples::at);

    assertThat(sink.write(FIRST, Lists.map(ids, id -> put(id, 2, document)))).containsOnly(APPLIED);

    assertThat(sink.fetch(FIRST, addresses))
        .containsOnlyKeys(addresses)
        .allSatisfy((address, stored) ->
            assertThat(json(new String(stored.json(), UTF_8))).isEqualTo(json(document)));
    assertThat(sink.locate(FIRST, Lists.concat(ids, List.of("absent"))))
        .containsExactlyInAnyOrderElementsOf(addresses);
  }

  @Test
  void aBadDocumentCostsOnlyItself() {
    sink.create(FIRST, LAYOUT);

    List<Outcome> outcomes =
        sink.write(FIRST, List.of(put("1", 2), put("2", 2, misfit().document()), put("3", 2)));

    assertThat(outcomes).hasSize(3).startsWith(APPLIED).endsWith(APPLIED);
    assertThat(reason(outcomes.get(1))).contains(misfit().reason());
    assertThat(versions("1", "2", "3")).containsOnlyKeys("1", "3");
  }

  @Test
  void emptyListsAreAnswered() {
    sink.create(FIRST, LAYOUT);
    assertThat(sink.write(FIRST, List.of())).isEmpty();
    assertThat(sink.fetch(FIRST, List.of())).isEmpty();
    assertThat(sink.locate(FIRST, List.of())).isEmpty();
    assertThat(scan(1)).isEmpty();
  }

  @Test
  void slicesShareOutEveryAddressOnce() {
    sink.create(FIRST, LAYOUT);
    List<Write> writes = IntStream.range(0, 4000).mapToObj(id -> put("id" + id, 2)).toList();
    Lists.chunks(writes, 500).parallelStream().forEach(chunk -> sink.write(FIRST, chunk));
    sink.refresh(FIRST);

    Set<Address> expected = Set.copyOf(Lists.map(writes, Write::address));
    assertThat(sink.count(FIRST)).isEqualTo(expected.size());
    for (List<Address> found :
        List.of(scan(1), scan(3), sink.locate(FIRST, Lists.map(expected, Address::id)))) {
      assertThat(found).hasSameSizeAs(expected);
      assertThat(Set.copyOf(found)).isEqualTo(expected);
    }
  }

  @Test
  void aMissingGenerationIsNeitherCreatedNorTakenForAnEmptyOne() {
    assertFails(
        SinkException.Kind.UNAVAILABLE,
        () -> sink.write(FIRST, List.of(put("1", 2))),
        () -> sink.write(FIRST, List.of(delete("1", 3))),
        () -> versions("1"),
        () -> sink.count(FIRST),
        () -> scan(1),
        () -> sink.serve(FIRST));
    assertThat(sink.inventory("items", OWNER).highestNumber()).isZero();
  }

  @Test
  void anotherOwnersGenerationIsLeftAlone() {
    Destination theirs = new Destination("items", 1, "their-database", null);
    sink.create(theirs, LAYOUT);
    sink.write(theirs, List.of(put("1", 2)));
    sink.serve(theirs);

    assertFails(
        SinkException.Kind.REFUSED,
        () -> sink.create(FIRST, LAYOUT),
        () -> sink.write(FIRST, List.of(put("1", 4))),
        () -> sink.finishLoading(FIRST, LAYOUT),
        () -> sink.serve(FIRST),
        () -> sink.drop(FIRST));

    Inventory ours = sink.inventory("items", OWNER);
    assertThat(ours.owned()).isEmpty();
    assertThat(ours.serving()).isEmpty();
    assertThat(ours.highestNumber()).isOne();
    assertThat(ours.stranger()).contains(sink.nameOf(theirs));
    assertThat(sink.fetch(theirs, List.of(at("1"))).get(at("1")).version()).isEqualTo(2);
  }

  protected Map<String, Long> versions(String... ids) {
    return sink.fetch(FIRST, Lists.map(List.of(ids), Samples::at)).entrySet().stream()
        .collect(toMap(entry -> entry.getKey().id(), entry -> entry.getValue().version()));
  }

  protected List<Address> scan(int slices) {
    List<Address> found = new ArrayList<>();
    IntStream.range(0, slices).forEach(slice -> sink.scan(FIRST, slice, slices, found::addAll));
    return found;
  }
}
