package dev.pgbell.deliver;

import dev.pgbell.config.PostgresConfig;
import dev.pgbell.spi.PgbellException;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;

/** The pool's connection settings in pgjdbc-ng's words. It ignores the usual ones, TLS included. */
final class ListenerSettings {
  private static final Map<String, String> NAMES =
      Map.of(
          "user",
          "user",
          "password",
          "password",
          "sslrootcert",
          "ssl.ca.certificate.file",
          "sslcert",
          "ssl.certificate.file",
          "sslkey",
          "ssl.key.file",
          "sslpassword",
          "ssl.key.password");

  /** Safeguards that only the pool's driver has. The listener may not be less strict. */
  private static final Set<String> POOL_ONLY =
      Set.of(
          "sslfactory",
          "sslhostnameverifier",
          "socketFactory",
          "channelBinding",
          "gssEncMode",
          "requireAuth");

  private ListenerSettings() {}

  static Properties of(PostgresConfig config) {
    Map<String, String> given = config.properties();
    Properties settings = new Properties();
    given.forEach(
        (name, value) -> {
          if (POOL_ONLY.contains(name) && !Set.of("disable", "allow", "prefer").contains(value)) {
            throw new PgbellException("the listener's driver does not support \"" + name + "\".");
          }
          if (NAMES.containsKey(name)) {
            settings.setProperty(NAMES.get(name), value);
          }
        });
    boolean sslFlag =
        Set.of("", "true").contains(given.getOrDefault("ssl", "false").toLowerCase(Locale.ROOT));
    settings.setProperty(
        "ssl.mode",
        given.getOrDefault("sslmode", sslFlag ? "verify-full" : "prefer").toLowerCase(Locale.ROOT));
    settings.setProperty("application.name", "pgbell listener");
    settings.setProperty("network.timeout", "5000");
    settings.setProperty("housekeeper", "false");
    settings.setProperty("protocol.io.threads", "1");
    // Nothing is prepared by name, which a transaction pooler could not keep apart.
    settings.setProperty("prepared-statement.cache.size", "0");
    return settings;
  }
}
