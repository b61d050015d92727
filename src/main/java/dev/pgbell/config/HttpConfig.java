package dev.pgbell.config;

import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a gateway serves its status page, health and metrics.
 *
 * @param maxLag how far behind an index may be before the gateway counts as unhealthy
 */
public record HttpConfig(String host, int port, Duration maxLag) {
  private static final Duration DEFAULT_MAX_LAG = Duration.ofMinutes(1);
  private static final Pattern ADDRESS =
      Pattern.compile("(?:([\\w.-]+|\\[[\\p{XDigit}:.]+]):)?([1-9]\\d{0,4})");

  /** A blank address turns it off, so that a variable can. */
  static Optional<HttpConfig> read(Value value) {
    if (!value.isMap()) {
      return at(value, DEFAULT_MAX_LAG);
    }
    Section section = Keys.HTTP.in(value);
    return at(
        section.require("address"),
        section.get("max_lag").map(Value::duration).orElse(DEFAULT_MAX_LAG));
  }

  private static Optional<HttpConfig> at(Value address, Duration maxLag) {
    return address
        .unlessBlank()
        .map(text -> {
          Matcher parts = ADDRESS.matcher(text.strip());
          if (!parts.matches() || Integer.parseInt(parts.group(2)) > 65_535) {
            throw address.problem(
                "Under \"http\", pgbell expects a host and a port: 127.0.0.1:8479 for this machine, or 0.0.0.0:8479 for any.");
          }
          return new HttpConfig(
              Objects.requireNonNullElse(parts.group(1), "127.0.0.1"),
              Integer.parseInt(parts.group(2)),
              maxLag);
        });
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }
}
