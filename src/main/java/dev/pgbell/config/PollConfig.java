package dev.pgbell.config;

import java.time.Duration;

/**
 * How to find the changed rows of a source that has no triggers.
 *
 * @param column a timestamp that every write sets
 * @param overlap how long after its timestamp a row may still become visible
 */
public record PollConfig(Text column, Duration every, Duration overlap) {
  static PollConfig read(Value value) {
    Section section = Keys.POLL.in(value);
    return new PollConfig(
        section.require("column").present(),
        section.require("every").duration(),
        section.get("overlap").map(Value::duration).orElse(Duration.ofMinutes(1)));
  }
}
