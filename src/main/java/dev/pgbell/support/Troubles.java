package dev.pgbell.support;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs a problem when it starts or changes and when it heals, however often it is met. */
public final class Troubles {
  private static final Logger LOG = LoggerFactory.getLogger(Troubles.class);

  private final Map<String, String> open = new ConcurrentHashMap<>();

  public void report(String subject, String problem) {
    if (!problem.equals(open.put(subject, problem))) {
      LOG.warn("{}: {}", subject, Words.oneLine(problem));
    }
  }

  public void clear(String subject) {
    if (open.remove(subject) != null) {
      LOG.info("{}: working again", subject);
    }
  }
}
