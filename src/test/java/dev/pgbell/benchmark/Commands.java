package dev.pgbell.benchmark;

import java.util.ArrayList;
import java.util.List;

/** Each command from its start to its exit, and the SQL interface, beside a live gateway. */
final class Commands implements Measurement {
  private static final List<String> REPEATABLE =
      List.of(
          "--version",
          "init product",
          "check",
          "preview products 1",
          "migrate",
          "status",
          "wait",
          "parked list",
          "resync products --ids 1,2",
          "resync products --where brand_id=1",
          "verify products");

  private static final List<String> IN_TURN =
      List.of("rebuild products", "rollback products", "promote products", "prune products");

  private static final List<String> SQL =
      List.of(
          "SELECT * FROM pgbell.status",
          "SELECT pgbell.resync('products', ARRAY[1])",
          "SELECT pgbell.resync('products', ARRAY(SELECT id FROM product LIMIT 50000))");

  @Override
  public String measure(Rig rig) {
    rig.installAndLoad(Workload.JOINED);
    rig.startGateway();
    List<String> lines = new ArrayList<>();
    REPEATABLE.forEach(command -> lines.add(command(rig, command, rig.repeats())));
    IN_TURN.forEach(command -> lines.add(command(rig, command, 1)));
    for (String sql : SQL) {
      Samples seconds =
          Samples.of(
              rig.repeats(),
              () -> {
                double call = Samples.seconds(() -> rig.db().rows(sql));
                rig.awaitDelivery();
                return call;
              });
      lines.add("%.1f ms  %s".formatted(seconds.median() * 1000, sql));
    }
    return String.join("\n", lines);
  }

  private static String command(Rig rig, String command, int repeats) {
    return "%.2f s  pgbell %s"
        .formatted(Samples.of(repeats, () -> rig.time(command.split(" ", -1))).median(), command);
  }
}
