package dev.pgbell.capture;

import dev.pgbell.config.PollConfig;
import dev.pgbell.document.Outlet;
import dev.pgbell.plan.Table;
import dev.pgbell.postgres.Session;
import dev.pgbell.postgres.Sql;
import dev.pgbell.store.Lock;
import dev.pgbell.store.PollMark;
import dev.pgbell.support.Deadline;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BiPredicate;

/** Stages the rows whose timestamp has moved. Gateways take turns, and share one schedule. */
record Poll(FedIndex fed, PollConfig config) implements Feed {
  @Override
  public String index() {
    return fed.name();
  }

  @Override
  public String name() {
    return "poll";
  }

  /** A mark that is set before the first load spares it a reconcile. */
  @Override
  public void prepare() {
    pollWhere((mark, now) -> false);
  }

  @Override
  public void follow(Runnable working) throws InterruptedException {
    pollWhere(
        (mark, now) -> Duration.between(mark.polledAt(), now).abs().compareTo(config.every()) >= 0);
    working.run();
    TimeUnit.MILLISECONDS.sleep(config.every().toMillis());
  }

  @Override
  public void catchUp(Deadline giveUp) {
    pollWhere((mark, now) -> true);
  }

  /** Generations of one index read different tables while a rebuild moves it to another. */
  private void pollWhere(BiPredicate<PollMark, Instant> isDue) {
    fed.database().ask(fed::generations).stream()
        .map(Poll::tableOf)
        .distinct()
        .forEach(table -> fed.database().change(session -> poll(session, table, isDue)));
  }

  private void poll(Session session, Table table, BiPredicate<PollMark, Instant> isDue) {
    session.allowSlowStatements();
    Lock.untilCommit(session, "poll " + index());
    String column = table + "." + Table.spell(config.column().value());
    Optional<PollMark> mark = PollMark.find(session, index(), column);
    Instant now = session.one("SELECT clock_timestamp() AS now", row -> row.instant("now"));
    if (mark.isEmpty()) {
      PollMark.first(read(session, table, now), config.overlap()).save(session, index(), column);
      fed.reconcile(session);
    } else if (isDue.test(mark.get(), now)) {
      PollMark.Step step = mark.get().advance(read(session, table, now), config.overlap());
      step.stretches().forEach(stretch -> stage(session, table, stretch));
      step.next().save(session, index(), column);
    }
  }

  /**
   * A value in the future would hide every change before it, so it is left until its time comes.
   */
  private PollMark.Reading read(Session session, Table table, Instant now) {
    boolean zoned =
        session
            .generated(
                "SELECT pg_typeof(max(%s)) = 'timestamptz'::regtype AS zoned FROM (SELECT * FROM %s WHERE false) AS nothing"
                    .formatted(column(), table.sql()),
                row -> row.flag("zoned"))
            .getFirst();
    Instant ceiling = now.plus(config.overlap()).plus(Duration.ofHours(zoned ? 0 : 14));
    return session
        .generated(
            "SELECT greatest(max(%1$s)::timestamptz, 'epoch') AS highest, clock_timestamp() AS ended FROM %2$s WHERE %1$s <= '%3$s'"
                .formatted(column(), table.sql(), ceiling),
            row -> new PollMark.Reading(row.instant("highest"), now, row.instant("ended")))
        .getFirst();
  }

  private void stage(Session session, Table table, PollMark.Stretch stretch) {
    // Plain literals are what a foreign data wrapper can pass on to its server.
    String changed =
        "%1$s > '%2$s' AND %1$s <= '%3$s'".formatted(column(), stretch.after(), stretch.upTo());
    for (Outlet outlet : fed.started(session)) {
      if (tableOf(outlet).equals(table)) {
        outlet.stageWhere(session, changed);
      }
    }
  }

  private String column() {
    return Sql.identifier(config.column().value());
  }

  private static Table tableOf(Outlet outlet) {
    return outlet.plan().root().table();
  }
}
