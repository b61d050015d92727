package dev.pgbell.sink.elasticsearch;

import dev.pgbell.spi.Destination;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What indices and aliases are called. */
record Names(String prefix) {
  /** The leading zero keeps an index named after a month, such as {@code sales_202401}, out. */
  private static final Pattern NUMBER = Pattern.compile("_(0\\d{5})");

  String alias(String index) {
    return prefix + index;
  }

  String generation(Destination destination) {
    return String.format(Locale.ROOT, "%s_%06d", alias(destination.index()), destination.number());
  }

  String writeAlias(Destination destination) {
    return generation(destination) + "_write";
  }

  String claimAlias(Destination destination) {
    return generation(destination) + "_claim";
  }

  /** A wildcard that matches at least every generation. */
  String anyGeneration(String index) {
    return alias(index) + "_0*";
  }

  /** The path of one of a generation's endpoints. */
  String path(Destination destination, String endpoint) {
    return "/" + generation(destination) + "/" + endpoint;
  }

  OptionalInt numberOf(String name, String index) {
    String alias = alias(index);
    Matcher number = NUMBER.matcher(name.startsWith(alias) ? name.substring(alias.length()) : "");
    return number.matches()
        ? OptionalInt.of(Integer.parseInt(number.group(1)))
        : OptionalInt.empty();
  }
}
