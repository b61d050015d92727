package dev.pgbell.deliver;

import dev.pgbell.config.PostgresConfig;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;

/** The pool's connection settings, for the listener's connections. */
final class ListenerSettings {
  private static final String APPLICATION = "pgbell listener";
  private static final int TIMEOUT_SECONDS = 5;
  private static final Set<String> UNVERIFIED_MODES =
      Set.of("disable", "allow", "prefer", "require");
  private static final Pattern SAFEGUARD =
      Pattern.compile(
          "ssl.*|socketFactory|channelBinding|gssEncMode|requireAuth|authenticationPluginClassName");

  private ListenerSettings() {}

  static Properties forOfficialDriver(PostgresConfig config) {
    Properties settings = new Properties();
    settings.setProperty("loginTimeout", "10");
    settings.putAll(config.properties());
    settings.setProperty("ApplicationName", APPLICATION);
    settings.setProperty("socketTimeout", String.valueOf(TIMEOUT_SECONDS));
    settings.setProperty("prepareThreshold", "0");
    return settings;
  }

  /**
   * Empty where pgjdbc-ng would be less strict than the pool: it ignores the usual parameters, and
   * logs in before it checks the server's name.
   */
  static Optional<Properties> forPgjdbcNg(PostgresConfig config) {
    Map<String, String> given = new HashMap<>(config.properties());
    String mode = Objects.requireNonNullElse(given.remove("sslmode"), "prefer");
    if (!UNVERIFIED_MODES.contains(mode)
        || given.keySet().stream().anyMatch(SAFEGUARD.asMatchPredicate())) {
      return Optional.empty();
    }
    given.keySet().retainAll(Set.of("user", "password"));
    Properties settings = new Properties();
    settings.putAll(given);
    settings.setProperty("ssl.mode", mode);
    settings.setProperty("application.name", APPLICATION);
    settings.setProperty("network.timeout", String.valueOf(TIMEOUT_SECONDS * 1000));
    settings.setProperty("housekeeper", "false");
    settings.setProperty("protocol.io.threads", "1");
    // Looking for a native transport makes Java warn in an application that embeds pgbell.
    settings.setProperty("protocol.io.mode", "nio");
    return Optional.of(settings);
  }
}
