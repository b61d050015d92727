package dev.pgbell.benchmark;

/** Renames a brand, which a twentieth of the products embed. */
final class FanOut implements Measurement {
  @Override
  public String measure(Rig rig) {
    rig.installAndLoad(Workload.JOINED);
    rig.startGateway();
    long products = rig.db().number("SELECT count(*) FROM product WHERE brand_id = 1");
    Samples writer = new Samples();
    Samples delivery = new Samples();
    for (int i = 0; i < rig.repeats(); i++) {
      writer.add(
          Samples.seconds(
              () -> rig.db().execute("UPDATE brand SET name = name || 'x' WHERE id = 1")));
      delivery.add(Samples.seconds(rig::awaitDelivery));
    }
    return "%,d documents: the writer takes %.1f ms, delivery %.2f s (%,.0f documents/s)"
        .formatted(
            products, writer.median() * 1000, delivery.median(), products / delivery.median());
  }
}
