package dev.pgbell.benchmark;

/**
 * What the triggers add to one large UPDATE, against a twin of the table that has none. They take
 * turns, and no gateway competes for the cores meanwhile.
 */
final class BulkUpdateCost implements Measurement {
  @Override
  public String measure(Rig rig) {
    rig.db()
        .execute(
            "CREATE TABLE twin (LIKE product INCLUDING ALL); INSERT INTO twin SELECT * FROM product ORDER BY id");
    rig.installAndLoad(Workload.FLAT);
    // The first UPDATE has to grow the tables, and later ones reuse that room.
    int rows = rig.bulkUpdate();
    rig.bulkUpdate("twin");
    Samples plain = new Samples();
    Samples captured = new Samples();
    for (int i = 0; i < rig.repeats(); i++) {
      rig.catchUp();
      rig.db().execute("VACUUM ANALYZE twin, pgbell.staging");
      rig.settle();
      plain.add(Samples.seconds(() -> rig.bulkUpdate("twin")));
      captured.add(Samples.seconds(rig::bulkUpdate));
    }
    rig.catchUp();
    rig.db().execute("DROP TABLE twin");
    return "%,d rows in %s, and %s with no trigger: %.1fx"
        .formatted(
            rows, captured.asSeconds(), plain.asSeconds(), captured.median() / plain.median());
  }
}
