package dev.pgbell.support;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** Hashes that every JVM has. */
public final class Digests {
  private Digests() {}

  public static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
