package dev.pgbell.benchmark;

import dev.pgbell.Pgbell;
import dev.pgbell.testing.Unchecked;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The Java API inside this JVM: a first load with and without a transform, and each call. */
final class Embedded implements Measurement {
  private static final String IDENTITY = "    plugins: [identity]\n";

  @Override
  public String measure(Rig rig) {
    Samples plain = new Samples();
    Samples transformed = new Samples();
    loadRate(rig, IDENTITY); // Warms this JVM up.
    for (int i = 0; i < rig.repeats(); i++) {
      plain.add(loadRate(rig, ""));
      transformed.add(loadRate(rig, IDENTITY));
    }
    rig.checkIndex();
    return "load %s, with an identity transform %s: %.2f%n%s"
        .formatted(
            plain.asRate(),
            transformed.asRate(),
            transformed.median() / plain.median(),
            calls(rig));
  }

  private static double loadRate(Rig rig, String more) {
    rig.reset();
    rig.install(Workload.FLAT);
    try (Pgbell pgbell = open(rig, more)) {
      Unchecked.run(pgbell::migrate);
      return rig.products()
          / Samples.seconds(() -> Unchecked.get(() -> pgbell.operations().runOnce(false)));
    }
  }

  private static String calls(Rig rig) {
    try (Pgbell pgbell = open(rig, IDENTITY)) {
      Map<String, Unchecked.Step> calls = new LinkedHashMap<>();
      calls.put("start and close", () -> pgbell.start().close());
      calls.put("migrate", pgbell::migrate);
      calls.put("status", pgbell::status);
      calls.put("await", () -> pgbell.await(Rig.LONGEST_STEP));
      calls.put("resync of one id", () -> pgbell.resync(Workload.INDEX, List.of("1")));
      return calls.entrySet().stream()
          .map(call ->
              "%s %.0f ms"
                  .formatted(
                      call.getKey(),
                      1000
                          * Samples.of(
                                  rig.repeats(),
                                  () -> Samples.seconds(() -> Unchecked.run(call.getValue())))
                              .median()))
          .collect(Collectors.joining(", "));
    }
  }

  private static Pgbell open(Rig rig, String more) {
    return Pgbell.builder()
        .file(rig.sandbox().configure(Workload.FLAT.configuration() + more))
        .transform("identity", batch -> {})
        .build();
  }
}
