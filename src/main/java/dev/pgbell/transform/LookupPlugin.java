package dev.pgbell.transform;

import dev.pgbell.config.Durations;
import dev.pgbell.spi.Plugin;
import dev.pgbell.spi.Transform;
import dev.pgbell.support.Words;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The built-in {@code lookup}, which adds what an HTTP service says about a field's value. */
public final class LookupPlugin implements Plugin {
  private static final Pattern URL =
      Pattern.compile("(?i)https?://[^/?#{}@]+[/?][^#]*\\{key}[^#]*");
  private static final Duration LONGEST_TIMEOUT = Duration.ofSeconds(8);

  @Override
  public String name() {
    return "lookup";
  }

  @Override
  public Transform open(ObjectNode settings, ObjectNode options) {
    refuseOthers(
        settings,
        "settings, under the top-level \"plugins\"",
        "url",
        "headers",
        "timeout",
        "cache_size",
        "cache_for");
    refuseOthers(options, "options, under the index", "key", "into");
    String key = text(options, "key");
    String into = text(options, "into");
    Duration timeout = duration(settings, "timeout", "2s");
    require(
        timeout.compareTo(LONGEST_TIMEOUT) <= 0,
        "Its \"timeout\" may be at most 8s, or documents would be too old to send.");
    String size = scalar(settings, "cache_size", "10000");
    require(size.matches("\\d{1,9}"), "Its \"cache_size\" must be a whole number.");
    Duration cacheFor = duration(settings, "cache_for", "5m");
    return new Lookup(
        key,
        into,
        Long.parseLong(size),
        cacheFor,
        new Service(url(settings), headers(settings), timeout));
  }

  /** No message shows the URL, which may hold a secret. */
  private static String url(ObjectNode settings) {
    String url = text(settings, "url");
    String form =
        "Its \"url\" must look like https://host/path/{key}. Credentials go under \"headers\".";
    require(URL.matcher(url).matches(), form);
    try {
      require(new URI(url.replace("{key}", "key")).getRawAuthority() != null, form);
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(form, e);
    }
    return url;
  }

  private static Map<String, String> headers(ObjectNode settings) {
    JsonNode given = settings.path("headers");
    Map<String, String> headers = new HashMap<>();
    given
        .properties()
        .forEach(header -> headers.put(header.getKey(), header.getValue().asString("").strip()));
    require(
        (given.isMissingNode() || given.isObject())
            && headers.entrySet().stream()
                .allMatch(header ->
                    header.getKey().matches("[\\w-]+") && header.getValue().matches("\\p{Print}+")),
        "Its \"headers\" must be \"Name: value\" entries, each on one line.");
    return headers;
  }

  private static String text(ObjectNode given, String name) {
    String text = scalar(given, name, "");
    require(!text.isBlank(), "Its \"" + name + "\" is missing. Add it.");
    return text;
  }

  private static String scalar(ObjectNode given, String name, String otherwise) {
    JsonNode value = given.path(name);
    require(!value.isContainer(), "Its \"" + name + "\" must be one value, not a list or a map.");
    return value.asString(otherwise);
  }

  private static Duration duration(ObjectNode given, String name, String otherwise) {
    return Durations.parse(scalar(given, name, otherwise))
        .orElseThrow(() ->
            new IllegalArgumentException("Its \"" + name + "\" must be " + Durations.FORM + "."));
  }

  private static void refuseOthers(ObjectNode given, String what, String... known) {
    given
        .propertyNames()
        .forEach(name ->
            require(
                List.of(known).contains(name),
                "\""
                    + Words.withoutValue(name)
                    + "\" is not one of its "
                    + what
                    + ". "
                    + Words.suggest(name, List.of(known))));
  }

  private static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}
