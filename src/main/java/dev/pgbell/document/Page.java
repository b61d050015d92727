package dev.pgbell.document;

import dev.pgbell.support.Deadline;
import java.util.List;

/**
 * What one statement saw.
 *
 * @param position the version of its snapshot, without the offset
 * @param absent the ids that were asked for and have no row
 * @param usableUntil when it is too old to send, because a later delete may have been forgotten
 */
public record Page(
    long offset, long position, List<Found> rows, List<String> absent, Deadline usableUntil) {
  Page with(List<Found> otherRows, List<String> otherAbsent) {
    return new Page(offset, position, otherRows, otherAbsent, usableUntil);
  }
}
