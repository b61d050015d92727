package dev.pgbell.config;

import dev.pgbell.support.Words;
import java.util.List;
import java.util.Map;

/**
 * The driver ignores TLS parameters that libpq obeys, and any that is misspelt. Neither may go
 * unnoticed.
 */
final class TlsParameters {
  private static final List<String> KNOWN =
      List.of(
          "ssl",
          "sslmode",
          "sslrootcert",
          "sslcert",
          "sslkey",
          "sslpassword",
          "sslpasswordcallback",
          "sslfactory",
          "sslfactoryarg",
          "sslhostnameverifier",
          "sslNegotiation",
          "sslResponseTimeout");

  private TlsParameters() {}

  static void settle(Map<String, String> properties, Text url) {
    for (String name : properties.keySet()) {
      if (name.matches("(?i)\\w*(ssl|tls)[\\w.-]*") && !KNOWN.contains(name)) {
        throw url.problem(
            "The PostgreSQL URL has the unknown parameter \""
                + name
                + "\", which would be ignored. "
                + Words.suggest(name, KNOWN));
      }
    }
    String authority = properties.get("sslrootcert");
    if (authority == null) {
      return;
    }
    // Whoever names an authority means the server to be checked against it.
    boolean system = authority.equals("system");
    properties.putIfAbsent("sslmode", "verify-full");
    properties.replace("sslmode", "require", system ? "verify-full" : "verify-ca");
    if (system) {
      properties.remove("sslrootcert");
      properties.putIfAbsent("sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory");
    }
  }
}
