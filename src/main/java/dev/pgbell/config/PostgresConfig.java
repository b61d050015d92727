package dev.pgbell.config;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgbell.support.Lists;
import java.net.URL;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How to reach PostgreSQL.
 *
 * @param hosts each as {@code host:port}
 * @param properties the official driver's connection properties, credentials included
 */
public record PostgresConfig(List<String> hosts, String database, Map<String, String> properties) {
  private static final String HOST = "(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::\\d{1,5})?";
  private static final Pattern URL =
      Pattern.compile(
          "(?i)(jdbc:)?postg(?:res|resql|is)(?:\\+\\w+)?://(?:([^/]*)@)?("
              + HOST
              + "(?:,"
              + HOST
              + ")*)?(?:/([^?@]*))?(?:\\?(.*))?");

  private static final Map<String, String> VARIABLES =
      Map.of(
          "PGUSER",
          "user",
          "PGPASSWORD",
          "password",
          "PGSSLMODE",
          "sslmode",
          "PGSSLROOTCERT",
          "sslrootcert",
          "PGSSLCERT",
          "sslcert",
          "PGSSLKEY",
          "sslkey",
          "PGOPTIONS",
          "options",
          "PGAPPNAME",
          "ApplicationName",
          "PGCONNECT_TIMEOUT",
          "connectTimeout");

  /** The driver ignores a parameter that it does not know, so libpq's names are translated. */
  private static final Map<String, String> LIBPQ_NAMES =
      Map.of(
          "application_name",
          "ApplicationName",
          "connect_timeout",
          "connectTimeout",
          "channel_binding",
          "channelBinding",
          "gssencmode",
          "gssEncMode");

  static PostgresConfig read(Value value, Map<String, String> environment) {
    Section section = Keys.POSTGRES.in(value);
    Map<String, String> credentials = new HashMap<>();
    section.secret("user").ifPresent(user -> credentials.put("user", user));
    section.secret("password").ifPresent(password -> credentials.put("password", password));
    Value url = section.require("url");
    return url.unlessBlank().isEmpty()
        ? fromEnvironment(credentials, environment)
        : parse(url.text(), credentials, withoutBlanks(environment));
  }

  static PostgresConfig fromEnvironment(Map<String, String> environment) {
    return fromEnvironment(Map.of(), environment);
  }

  private static PostgresConfig fromEnvironment(
      Map<String, String> credentials, Map<String, String> variables) {
    Map<String, String> environment = withoutBlanks(variables);
    if (Stream.of("DATABASE_URL", "PGHOST", "PGDATABASE").noneMatch(environment::containsKey)) {
      throw new InvalidInputException(
          "No database is named. Set DATABASE_URL to postgres://user:password@host/database, or give postgres.url in the file that -c names.");
    }
    String url = environment.getOrDefault("DATABASE_URL", "postgres://");
    return parse(new Text(url, Place.COMMAND_LINE), credentials, environment);
  }

  /** A variable that is empty counts as unset, since templates for containers leave them so. */
  private static Map<String, String> withoutBlanks(Map<String, String> environment) {
    Map<String, String> set = new HashMap<>(environment);
    set.values().removeIf(String::isEmpty);
    return set;
  }

  private static PostgresConfig parse(
      Text url, Map<String, String> credentials, Map<String, String> environment) {
    Matcher parts = URL.matcher(url.value().strip());
    if (!parts.matches()) {
      throw url.problem(
          "The PostgreSQL URL is not of the form postgres://user:password@host:5432/database or jdbc:postgresql://host:5432/database. In a password, write / as %2F.");
    }
    Map<String, String> properties = new HashMap<>();
    VARIABLES.forEach((variable, property) ->
        Optional.ofNullable(environment.get(variable))
            .ifPresent(set -> properties.put(property, set)));
    properties.putAll(Urls.credentials(parts.group(2), url));
    for (String parameter : requireNonNullElse(parts.group(5), "").split("&", -1)) {
      // JDBC URLs are form-encoded, so there a plus sign is a space.
      String[] pair =
          (parts.group(1) == null ? parameter : parameter.replace("+", " ")).split("=", 2);
      if (!pair[0].isEmpty()) {
        properties.put(
            LIBPQ_NAMES.getOrDefault(pair[0], pair[0]),
            pair.length > 1 ? Urls.decode(pair[1], url) : "");
      }
    }
    properties.putAll(credentials);
    TlsParameters.settle(properties, url);
    properties.putIfAbsent("user", System.getProperty("user.name"));

    // As in libpq, a parameter can give the host, the port and the database too.
    String port =
        requireNonNullElse(properties.remove("port"), environment.getOrDefault("PGPORT", "5432"));
    String hosts =
        requireNonNullElse(
            properties.remove("host"),
            requireNonNullElse(parts.group(3), environment.getOrDefault("PGHOST", "localhost")));
    if (hosts.startsWith("/")) {
      throw url.problem(
          "The host, from the URL or PGHOST, is a Unix socket, and pgbell connects over TCP. Give a host name.");
    }
    String database =
        requireNonNullElse(
            properties.remove("dbname"), Urls.decode(requireNonNullElse(parts.group(4), ""), url));
    return new PostgresConfig(
        Lists.map(
            List.of(hosts.split(",", -1)),
            host -> host.matches(".*:\\d+") ? host : host + ":" + port),
        database.isEmpty()
            ? environment.getOrDefault("PGDATABASE", requireNonNull(properties.get("user")))
            : database,
        Map.copyOf(properties));
  }

  /** Where the database is, with no secret in it. */
  @Override
  public String toString() {
    return String.join(",", hosts) + "/" + database;
  }
}
