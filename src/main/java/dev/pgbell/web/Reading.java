package dev.pgbell.web;

import dev.pgbell.report.ParkedDocument;
import dev.pgbell.report.Status;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is known about the indexes.
 *
 * @param status the last that could be read
 * @param takenAt when that was, in milliseconds since 1970; 0 if never
 * @param trouble why there is no newer one
 */
record Reading(Status status, List<ParkedDocument> parked, long takenAt, @Nullable String trouble) {
  static final Reading NONE =
      new Reading(
          new Status(List.of(), List.of()),
          List.of(),
          0,
          "The gateway is starting. If this lasts, read its log.");

  Reading outdatedBy(String problem) {
    return new Reading(status, parked, takenAt, problem);
  }
}
