package dev.pgbell.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.InputStream;

/** Loads {@code shop.sql}: products with a brand, two variants and three tags each. */
public final class Shop {
  private static final String VACUUM = "VACUUM ANALYZE;";

  private Shop() {}

  /** The same size always gives the same rows, with product ids from 1. */
  public static void load(Database database, int products) {
    String script =
        Unchecked.get(() -> {
          try (InputStream file = Shop.class.getResourceAsStream("/shop.sql")) {
            return new String(file.readAllBytes(), UTF_8);
          }
        });
    // The driver runs a script as one transaction, which VACUUM cannot be part of.
    database.execute(script.replace(":products", Integer.toString(products)).replace(VACUUM, ""));
    database.execute(VACUUM);
  }
}
