package dev.pgbell.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

/** The flat workload into a table of the same database, and into the index. */
final class TableSinkRate implements Measurement {
  private static final String CONFIGURATION =
      """
      indexes:
        products: {table: product, version: row_version, sink: {table: product_flat}}
      """;

  private static final String COLUMNS =
      "id, brand_id, name, description, price, published, views, updated_at, row_version";

  @Override
  public String measure(Rig rig) {
    Samples indexLoad = new Samples();
    Samples tableLoad = new Samples();
    Samples indexDrain = new Samples();
    Samples tableDrain = new Samples();
    for (int i = 0; i < rig.repeats(); i++) {
      indexLoad.add(FirstLoad.rate(rig, Workload.FLAT));
      indexDrain.add(warmDrain(rig));
      rig.checkIndex();
      rig.reset();

      rig.install(CONFIGURATION);
      tableLoad.add(rig.products() / rig.time("run", "--once"));
      tableDrain.add(warmDrain(rig));
      assertThat(
              rig.db()
                  .number(
                      "SELECT count(*) FROM ((%1$s product EXCEPT %1$s product_flat) UNION ALL (%1$s product_flat EXCEPT ALL %1$s product)) differing"
                          .formatted("SELECT " + COLUMNS + " FROM")))
          .as("rows that differ")
          .isZero();
      rig.reset();
      rig.db().execute("DROP TABLE product_flat_000001 CASCADE");
    }
    return "load %s, index %s: %.2f%ndrain %s, index %s: %.2f"
        .formatted(
            tableLoad.asRate(),
            indexLoad.asRate(),
            tableLoad.median() / indexLoad.median(),
            tableDrain.asRate(),
            indexDrain.asRate(),
            tableDrain.median() / indexDrain.median());
  }

  private static double warmDrain(Rig rig) {
    rig.startGateway();
    Drain.rate(rig);
    return Drain.rate(rig);
  }
}
