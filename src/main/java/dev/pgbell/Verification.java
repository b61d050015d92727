package dev.pgbell;

import dev.pgbell.maintain.Findings;

/**
 * What a comparison with the database found.
 *
 * @param differences how many documents were missing, stale, duplicated or left over
 * @param report the counts and some examples, as {@code pgbell verify} prints them
 */
public record Verification(long differences, String report) {
  static Verification of(Findings findings) {
    return new Verification(findings.total(), findings.toString());
  }
}
