package dev.pgbell.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes apart the pieces that both servers' URLs share. */
final class Urls {
  private Urls() {}

  /** The user and the password of a {@code user:password} part, as far as it has them. */
  static Map<String, String> credentials(@Nullable String userInfo, Text url) {
    Map<String, String> credentials = new HashMap<>();
    if (userInfo != null) {
      String[] parts = userInfo.split(":", 2);
      if (!parts[0].isEmpty()) {
        credentials.put("user", decode(parts[0], url));
      }
      if (parts.length > 1) {
        credentials.put("password", decode(parts[1], url));
      }
    }
    return credentials;
  }

  /** Undoes percent-encoding. A plus sign stays one, as it does in libpq. */
  static String decode(String encoded, Text url) {
    try {
      return URLDecoder.decode(encoded.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw url.problem("The URL has a % that starts no escape. Write it as %25.");
    }
  }
}
