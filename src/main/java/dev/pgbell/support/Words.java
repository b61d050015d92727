package dev.pgbell.support;

import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.IntStream;

/** Wording shared by messages. */
public final class Words {
  private Words() {}

  /** For example "1 document" or "1,200 documents". */
  public static String count(long amount, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", amount, noun, amount == 1 ? "" : "s");
  }

  public static String duration(Duration duration) {
    long seconds = duration.toSeconds();
    if (seconds < 60) {
      return String.format(Locale.ROOT, "%.1fs", duration.toMillis() / 1000.0);
    }
    return seconds < 3600
        ? seconds / 60 + "m " + seconds % 60 + "s"
        : seconds / 3600 + "h " + seconds / 60 % 60 + "m";
  }

  /** Keeps users' text from forging a log line or steering a terminal. */
  public static String oneLine(String text) {
    return text.replaceAll("[\\p{Cc}\\u2028\\u2029]+", " ");
  }

  /** An unknown key, fit to show: "password:secret", with its space forgotten, arrives as one. */
  public static String withoutValue(String key) {
    return key.replaceFirst("(?s)([:=]).+", "$1...");
  }

  public static String shorten(String text, int length) {
    return text.codePointCount(0, text.length()) <= length
        ? text
        : text.substring(0, text.offsetByCodePoints(0, length)) + "...";
  }

  /** A sentence that offers the nearest known word, or lists them when none is near. */
  public static String suggest(String wrong, Collection<String> known) {
    return known.stream()
        .min(Comparator.comparingInt(word -> distance(wrong, word)))
        .filter(word -> distance(wrong, word) <= Math.max(2, word.length() / 3))
        .map(word -> "Did you mean \"" + word + "\"?")
        .orElse(
            known.isEmpty()
                ? "There are none."
                : "Choose from: " + shorten(String.join(", ", known), 400) + ".");
  }

  private static int distance(String first, String second) {
    String from = shorten(first, 100).toLowerCase(Locale.ROOT);
    String to = second.toLowerCase(Locale.ROOT);
    int[] edits = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 0; i < from.length(); i++) {
      int diagonal = edits[0]++;
      for (int j = 1; j <= to.length(); j++) {
        int replace = diagonal + (from.charAt(i) == to.charAt(j - 1) ? 0 : 1);
        diagonal = edits[j];
        edits[j] = Math.min(replace, Math.min(edits[j], edits[j - 1]) + 1);
      }
    }
    return edits[to.length()];
  }
}
