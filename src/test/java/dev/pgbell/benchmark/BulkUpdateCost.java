package dev.pgbell.benchmark;

/** What the triggers add to one large UPDATE. No gateway competes for the cores meanwhile. */
final class BulkUpdateCost implements Measurement {
  @Override
  public String measure(Rig rig) {
    // The first UPDATE has to grow the table, and later ones reuse that room.
    int rows = rig.bulkUpdate();
    double plain = medianSeconds(rig);
    rig.installAndLoad(Workload.FLAT);
    double captured = medianSeconds(rig);
    rig.catchUp();
    return "%,d rows in %.2f s, and %.2f s with no trigger: %.1fx"
        .formatted(rows, captured, plain, captured / plain);
  }

  private static double medianSeconds(Rig rig) {
    Samples seconds = new Samples();
    for (int i = 0; i < rig.repeats(); i++) {
      rig.settle();
      seconds.add(Samples.seconds(rig::bulkUpdate));
    }
    return seconds.median();
  }
}
