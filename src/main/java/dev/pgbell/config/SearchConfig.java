package dev.pgbell.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.pgbell.support.Lists;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How to reach Elasticsearch or OpenSearch.
 *
 * @param nodes their URLs, without credentials
 * @param authorization the value of the {@code Authorization} header
 * @param prefix goes before every index name
 */
public record SearchConfig(
    List<URI> nodes,
    @Nullable String authorization,
    @Nullable Path caFile,
    String prefix,
    @Nullable Aws aws) {
  /** The scope that requests are signed for, on Amazon OpenSearch Service. */
  public record Aws(String region, String service) {}

  private static final Pattern URL =
      Pattern.compile(
          "(?i)(https?://)(?:([^/]*)@)?((?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::\\d{1,5})?(?:/[\\w.~-]+)*)/?");

  /** The application's client knows the nodes and the credentials, which leaves the prefix. */
  static SearchConfig ofClient(Optional<Value> value) {
    return new SearchConfig(
        List.of(), null, null, value.map(given -> prefix(section(given))).orElse(""), null);
  }

  static SearchConfig read(Value value) {
    Section section = section(value);
    List<URI> nodes = new ArrayList<>();
    Map<String, String> credentials = new HashMap<>();
    for (Text url : Lists.map(section.require("url").items(), Value::text)) {
      Matcher parts = URL.matcher(url.value().strip());
      if (!parts.matches()) {
        throw url.problem(
            "The Elasticsearch URL is not of the form http://host:9200 or https://host:9200. In a password, write / as %2F.");
      }
      nodes.add(URI.create(parts.group(1).toLowerCase(Locale.ROOT) + parts.group(3)));
      credentials.putAll(Urls.credentials(parts.group(2), url));
    }
    if (nodes.isEmpty()) {
      throw section.require("url").problem("The list of Elasticsearch URLs is empty. Name a node.");
    }
    section.secret("user").ifPresent(user -> credentials.put("user", user));
    section.secret("password").ifPresent(password -> credentials.put("password", password));
    String prefix = prefix(section);
    String authorization = authorization(section, credentials);
    if (authorization != null && section.get("aws").isPresent()) {
      throw section
          .require("aws")
          .problem("\"aws\" signs requests in place of a user or an API key. Keep one.");
    }
    return new SearchConfig(
        List.copyOf(nodes),
        authorization,
        section.get("ca_file").map(Value::path).orElse(null),
        prefix,
        section.get("aws").map(SearchConfig::aws).orElse(null));
  }

  private static Section section(Value value) {
    return Keys.ELASTICSEARCH.in(value);
  }

  private static String prefix(Section section) {
    String prefix = section.get("prefix").flatMap(Value::unlessBlank).orElse("");
    if (!prefix.isEmpty()) {
      IndexConfig.checkName(new Text(prefix, section.require("prefix").place()));
    }
    return prefix;
  }

  private static Aws aws(Value value) {
    Section section = Keys.AWS.in(value);
    return new Aws(
        awsName(section.require("region")),
        section.get("service").map(SearchConfig::awsName).orElse("es"));
  }

  private static String awsName(Value value) {
    String name = value.text().value();
    if (!name.matches("[a-z0-9-]+")) {
      throw value.problem(
          "Under \"aws\", write the region like eu-west-1 and the service like es.");
    }
    return name;
  }

  private static @Nullable String authorization(Section section, Map<String, String> credentials) {
    String apiKey = section.secret("api_key").orElse(null);
    if (apiKey != null) {
      if (!credentials.isEmpty() || !apiKey.matches("\\p{Graph}+")) {
        throw section
            .place()
            .problem(
                "Give Elasticsearch either an encoded API key on one line, or a user and a password.");
      }
      return "ApiKey " + apiKey;
    }
    if (credentials.size() == 1) {
      throw section.place().problem("Elasticsearch needs both a user and a password, or neither.");
    }
    String pair = credentials.get("user") + ":" + credentials.get("password");
    return credentials.isEmpty()
        ? null
        : "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8));
  }

  /** Where the cluster is, with no secret in it. */
  @Override
  public String toString() {
    return nodes.isEmpty()
        ? "the nodes of the application's client"
        : nodes.stream().map(URI::toString).collect(joining(", "));
  }
}
