package dev.pgbell.benchmark;

/**
 * What the triggers add to one large UPDATE, against a twin of the table that has none. They take
 * turns, and no gateway competes for the cores meanwhile.
 */
final class BulkUpdateCost implements Measurement {
  private static final String WAL_POSITION = "SELECT pg_current_wal_insert_lsn() - '0/0'";

  private static final class Cost {
    final Samples seconds = new Samples();
    final Samples walBytes = new Samples();

    void update(Rig rig, String table) {
      long start = rig.db().number(WAL_POSITION);
      seconds.add(Samples.seconds(() -> rig.bulkUpdate(table)));
      walBytes.add((double) (rig.db().number(WAL_POSITION) - start));
    }
  }

  @Override
  public String measure(Rig rig) {
    rig.createTwin();
    rig.installAndLoad(Workload.FLAT);
    // The first UPDATE has to grow the tables, and later ones reuse that room.
    int rows = rig.bulkUpdate();
    rig.bulkUpdate("twin");
    Cost plain = new Cost();
    Cost captured = new Cost();
    for (int i = 0; i < rig.repeats(); i++) {
      rig.catchUp();
      rig.db().execute("VACUUM ANALYZE twin, pgbell.staging");
      rig.settle();
      plain.update(rig, "twin");
      captured.update(rig, "product");
    }
    rig.catchUp();
    rig.db().execute("DROP TABLE twin, twin_children");
    return "%,d rows in %s, and %s with no trigger: %.1fx%n%.0f bytes of WAL for a row, and %.0f with no trigger"
        .formatted(
            rows,
            captured.seconds.asSeconds(),
            plain.seconds.asSeconds(),
            captured.seconds.median() / plain.seconds.median(),
            captured.walBytes.median() / rows,
            plain.walBytes.median() / rows);
  }
}
