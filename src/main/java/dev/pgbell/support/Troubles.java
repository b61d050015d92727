package dev.pgbell.support;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Logs a problem once when it starts and once when it heals, however often it is met, by however
 * many subjects, and in whatever words.
 */
public final class Troubles {
  private static final Logger LOG = LoggerFactory.getLogger(Troubles.class);

  /** How long new words for an open problem are held back, and a relapse must stay away. */
  private static final long CALM_NANOS = Duration.ofSeconds(30).toNanos();

  private record Sufferer(Troubles reporter, String subject) {}

  private static final class Episode {
    final String subject;
    final Set<Sufferer> sufferers = new HashSet<>();
    final Set<String> said = new HashSet<>();
    long saidAt;
    long endedAt;
    boolean relapsed;

    Episode(String subject) {
      this.subject = subject;
    }
  }

  private final List<Episode> episodes;
  private final Logger log;
  private final LongSupplier clock;

  public Troubles() {
    this(new ArrayList<>(), LOG, System::nanoTime);
  }

  Troubles(Logger log, LongSupplier clock) {
    this(new ArrayList<>(), log, clock);
  }

  private Troubles(List<Episode> episodes, Logger log, LongSupplier clock) {
    this.episodes = episodes;
    this.log = log;
    this.clock = clock;
  }

  /** For another part of the gateway. A problem that both meet has healed when both say so. */
  public Troubles share() {
    return new Troubles(episodes, log, clock);
  }

  public void report(String subject, String problem) {
    synchronized (episodes) {
      forgetCalmEpisodes();
      Episode episode = episodeOf(subject, problem);
      boolean starts = episode.sufferers.isEmpty() && !episode.relapsed;
      boolean changes = !episode.said.contains(gist(problem)) && isLongAgo(episode.saidAt);
      episode.sufferers.add(new Sufferer(this, subject));
      if (starts || changes) {
        episode.relapsed |= starts && !episode.said.isEmpty();
        episode.said.add(gist(problem));
        episode.saidAt = clock.getAsLong();
        log.warn("{}: {}", subject, Words.oneLine(problem));
      }
    }
  }

  public void clear(String subject) {
    synchronized (episodes) {
      for (Episode episode : episodes) {
        if (episode.sufferers.remove(new Sufferer(this, subject)) && episode.sufferers.isEmpty()) {
          episode.endedAt = clock.getAsLong();
          if (!episode.relapsed) {
            sayHealed(episode);
          }
        }
      }
      forgetCalmEpisodes();
    }
  }

  private Episode episodeOf(String subject, String problem) {
    return episodes.stream()
        .filter(episode ->
            episode.sufferers.stream().anyMatch(sufferer -> sufferer.subject().equals(subject)))
        .findFirst()
        .or(() ->
            episodes.stream().filter(episode -> episode.said.contains(gist(problem))).findFirst())
        .orElseGet(() -> {
          episodes.add(new Episode(subject));
          return episodes.getLast();
        });
  }

  private void forgetCalmEpisodes() {
    for (Episode episode : List.copyOf(episodes)) {
      if (episode.sufferers.isEmpty() && isLongAgo(episode.endedAt)) {
        episodes.remove(episode);
        if (episode.relapsed) {
          sayHealed(episode);
        }
      }
    }
  }

  private void sayHealed(Episode episode) {
    log.info("{}: working again", episode.subject);
  }

  private boolean isLongAgo(long nanos) {
    return clock.getAsLong() - nanos >= CALM_NANOS;
  }

  /** Servers put figures in their messages that differ at each try. */
  private static String gist(String problem) {
    return problem.replaceAll("\\d+", "0");
  }
}
