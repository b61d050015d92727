package dev.pgbell.sink.elasticsearch;

import static dev.pgbell.sink.Samples.FIRST;
import static dev.pgbell.sink.Samples.layout;
import static dev.pgbell.sink.Samples.put;
import static dev.pgbell.sink.Samples.reason;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.spi.Outcome;
import dev.pgbell.spi.Sink;
import dev.pgbell.spi.Write;
import dev.pgbell.support.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A server's two limits on a request: one answers 413, and the other 429. */
final class SizeLimits {
  private static final int MEGABYTE = 1 << 20;

  private SizeLimits() {}

  static String[] settings() {
    return new String[] {"http.max_content_length=8mb", "indexing_pressure.memory.limit=4mb"};
  }

  static void assertOnlyHugeDocumentsAreRejected(Sink sink) {
    sink.create(FIRST, layout("{'enabled': false}", "{}"));
    List<Write> writes = new ArrayList<>(List.of(ofSize("over-both", 20), ofSize("over-one", 6)));
    IntStream.range(0, 9).forEach(id -> writes.add(ofSize("fits" + id, 1)));

    List<Outcome> outcomes = sink.write(FIRST, writes);

    assertThat(outcomes.subList(0, 2))
        .allSatisfy(outcome -> assertThat(reason(outcome)).contains("too large"));
    assertThat(outcomes.subList(2, writes.size())).containsOnly(Outcome.APPLIED);
    assertThat(sink.fetch(FIRST, Lists.map(writes, Write::address))).hasSize(9);
  }

  private static Write ofSize(String id, int megabytes) {
    return put(id, 2, "{\"text\": \"" + "x".repeat(megabytes * MEGABYTE) + "\"}");
  }
}
