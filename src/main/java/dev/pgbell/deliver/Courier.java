package dev.pgbell.deliver;

import dev.pgbell.document.Outlet;
import dev.pgbell.document.Outlets;
import dev.pgbell.postgres.Database;
import dev.pgbell.postgres.DatabaseException;
import dev.pgbell.postgres.Session;
import dev.pgbell.spi.PgbellException;
import dev.pgbell.spi.SinkException;
import dev.pgbell.store.Definitions;
import dev.pgbell.store.Generation;
import dev.pgbell.store.Generations;
import dev.pgbell.store.Queue;
import dev.pgbell.store.Reference;
import dev.pgbell.store.Staging;
import dev.pgbell.support.Troubles;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Delivers one batch in one transaction: claim, read, write, and commit the references' deletion.
 * If anything fails, they are still there.
 */
final class Courier {
  /** Takes references, with the session's next statement. */
  interface Claim extends Function<Session, Supplier<List<Reference>>> {}

  private final Database database;
  private final Outlets outlets;
  private final Doubts doubts;
  private final Troubles troubles;
  private final Consumer<Delivery> onDelivery;
  private final Map<Integer, Generation> troubled = new ConcurrentHashMap<>();

  Courier(
      Database database,
      Outlets outlets,
      Doubts doubts,
      Troubles troubles,
      Consumer<Delivery> onDelivery) {
    this.onDelivery = onDelivery;
    this.database = database;
    this.outlets = outlets;
    this.doubts = doubts;
    this.troubles = troubles;
  }

  /** Returns how many references it took, or nothing if they have to be tried again. */
  OptionalInt deliver(Queue queue, Claim claim) {
    Map<Outlet, Receipt> receipts = new LinkedHashMap<>();
    try (Session session = database.begin()) {
      if (outlets.lack(session, queue.definition()).isPresent()) {
        return OptionalInt.empty();
      }
      long start = System.nanoTime();
      Supplier<List<Reference>> claimed = claim.apply(session);
      // Read after the claim: a generation that is added later loads these changes by itself.
      List<Generation> generations = Generations.fedBy(session, queue);
      List<Reference> references = claimed.get();
      if (references.isEmpty()) {
        return OptionalInt.of(0);
      }
      boolean shared = generations.size() > 1;
      for (Generation generation : generations) {
        Outlet outlet = outlets.open(session, generation);
        Receipt receipt = new Receipt(outlet);
        receipts.put(outlet, receipt);
        // One that is failing gets its own copies, so that it holds up no other.
        if ((shared && generation.problem() != null)
            || !attempt(session, outlet, references, receipt)) {
          if (!shared) {
            return OptionalInt.empty();
          }
          receipts.remove(outlet);
          Staging.add(session, generation.queue(queue.lane()), references);
        }
      }
      receipts.forEach((outlet, receipt) -> record(session, outlet, references, receipt));
      session.commit();
      receipts.forEach((outlet, receipt) ->
          onDelivery.accept(Delivery.of(outlet.generation(), queue, references, receipt, start)));
      troubles.clear("Delivery");
      return OptionalInt.of(references.size());
    } catch (RuntimeException e) {
      receipts.forEach((outlet, receipt) -> doubts.add(outlet.generation(), receipt.sent));
      troubles.report("Delivery", PgbellException.describe(e));
      return OptionalInt.empty();
    }
  }

  /** A generation with nothing left that is due has healed, though another gateway did the work. */
  void noticeHealing(List<Queue> due) {
    for (Generation generation : List.copyOf(troubled.values())) {
      if (due.stream().noneMatch(queue -> queue.feeds(generation))) {
        troubled.remove(generation.id());
        troubles.clear(generation.toString());
      }
    }
  }

  private boolean attempt(
      Session session, Outlet outlet, List<Reference> references, Receipt receipt) {
    Generation generation = outlet.generation();
    try {
      if (outlet.plan().readsPartitions()) {
        // A partition that comes and goes between two inspections would leave its rows behind.
        database.change(other -> Definitions.inspect(other, generation.definition()));
      }
      new Batch(
              session,
              outlet,
              new Shipment(database, outlet, receipt),
              FollowUps.of(session, outlet, references))
          .deliver(references);
      return true;
    } catch (RuntimeException e) {
      if (e instanceof SinkException sink
          ? sink.kind() == SinkException.Kind.UNANSWERED
          : e instanceof DatabaseException) {
        doubts.add(generation, List.copyOf(receipt.sent));
        receipt.sent.clear();
      }
      String problem = outlet.explain(e);
      onDelivery.accept(Delivery.failed(generation));
      database.change(other ->
          Generations.setProblem(
              other, generation, problem, e instanceof PgbellException known && known.mayPass()));
      troubles.report(generation.toString(), problem);
      troubled.put(generation.id(), generation);
      return false;
    }
  }

  private void record(Session session, Outlet outlet, List<Reference> references, Receipt receipt) {
    receipt.record(session, FollowUps.of(session, outlet, references));
    if (outlet.generation().problem() != null) {
      Generations.setProblem(session, outlet.generation(), null, false);
    }
    troubles.clear(outlet.generation().toString());
  }
}
