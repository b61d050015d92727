package dev.pgbell.faults;

import dev.pgbell.testing.Command;
import dev.pgbell.testing.DataFolder;
import dev.pgbell.testing.Fault;
import dev.pgbell.testing.HttpProxy;
import dev.pgbell.testing.HttpProxy.Request;
import dev.pgbell.testing.Search;
import dev.pgbell.testing.TcpProxy;
import dev.pgbell.testing.Waiting;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/** The soak's faults. Each is over when it returns, though the gateways may still be recovering. */
enum Mishap {
  GATEWAY_KILLED(12, (on, random) -> one(on, random).replace(Command::kill)),
  GATEWAY_STOPPED(4, (on, random) -> one(on, random).replace(Command::stop)),
  GATEWAY_FROZEN(
      44,
      (on, random) -> {
        Command gateway = one(on, random).process();
        gateway.signal("STOP");
        last(random);
        gateway.signal("CONT");
      }),
  CONNECTIONS_DROPPED(70, (on, random) -> breakLinks(on, random, TcpProxy::cut)),
  NETWORK_SILENT(44, (on, random) -> breakLinks(on, random, TcpProxy::silence)),
  CONNECTIONS_HALF_OPEN(
      36, (on, random) -> breakLinks(on, random, TcpProxy::silenceOpenConnections)),
  NETWORK_SLOW(
      28, (on, random) -> breakLinks(on, random, link -> link.delay(Duration.ofMillis(50)))),
  BACKENDS_TERMINATED(
      28,
      (on, random) ->
          on.sandbox
              .db()
              .execute(
                  "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name LIKE 'pgbell%'")),
  BULK_429(
      32, (on, random) -> interfere(on, random, proxy -> proxy.refuseEvery(Request::isBulk, 429))),
  BULK_413(
      20,
      (on, random) ->
          interfere(
              on,
              random,
              proxy ->
                  proxy.refuseEvery(
                      request -> request.isBulk() && request.body().length() > 3000, 413))),
  SERVER_ERROR(
      32,
      (on, random) -> {
        int status = List.of(500, 502, 503, 504).get(random.nextInt(4));
        interfere(on, random, proxy -> proxy.refuseEvery(request -> true, status));
      }),
  WRITE_BLOCK(
      20,
      (on, random) -> {
        String settings = "/{prefix}" + pick(Oracle.names(), random) + "/_settings";
        on.sandbox.search().request("PUT", settings, "{\"index.blocks.write\": true}").ok();
        last(random);
        on.sandbox.search().request("PUT", settings, "{\"index.blocks.write\": null}").ok();
      }),
  REPLY_LOST(
      40, (on, random) -> interfere(on, random, proxy -> proxy.loseNextReply(Request::isBulk))),
  BULK_LATE(40, (on, random) -> interfere(on, random, proxy -> proxy.holdNext(Request::isBulk))),
  BULK_LATE_AFTER_TIMEOUT(
      28,
      (on, random) ->
          interfere(
              on,
              random,
              proxy -> proxy.holdNext(Request::isBulk),
              sender -> {
                sender.toSearch.cut();
                sender.toSearch.heal();
              })),
  BULK_LATE_AFTER_KILL(
      8,
      (on, random) ->
          interfere(
              on,
              random,
              proxy -> proxy.holdNext(Request::isBulk),
              sender -> sender.replace(Command::kill))),
  POSTGRES_KILLED(4, (on, random) -> killPostgres(on, DataFolder::backUp)),
  POSTGRES_KILLED_UNFLUSHED(
      4,
      Loss.DATA,
      (on, random) -> {
        on.writers.commitAsynchronously(true);
        last(random);
        killPostgres(on, DataFolder::backUp);
        on.writers.commitAsynchronously(false);
      }),
  POSTGRES_RESTORED(2, Loss.DATA, (on, random) -> killPostgres(on, DataFolder::restore)),
  SEARCH_KILLED(1, (on, random) -> killSearch(on, DataFolder::backUp)),
  SEARCH_RESTORED(1, Loss.DATA, (on, random) -> killSearch(on, DataFolder::restore)),
  INDEX_DELETED(
      2,
      Loss.DATA,
      (on, random) -> {
        Search search = on.sandbox.search();
        search.indicesBehind(pick(Oracle.names(), random)).forEach(search::deleteIndex);
      });

  /** Whether a server forgets what it had confirmed, so that documents have to go back. */
  enum Loss {
    NONE,
    DATA
  }

  /** How many of every 500 faults are of this kind. The slow ones are rare. */
  final int share;

  final Loss loss;

  @SuppressWarnings("ImmutableEnumChecker") // No lambda has state.
  private final BiConsumer<Deployment, Random> effect;

  Mishap(int share, BiConsumer<Deployment, Random> effect) {
    this(share, Loss.NONE, effect);
  }

  Mishap(int share, Loss loss, BiConsumer<Deployment, Random> effect) {
    this.share = share;
    this.loss = loss;
    this.effect = effect;
  }

  void strike(Deployment deployment, Random random) {
    effect.accept(deployment, random);
  }

  private static void breakLinks(Deployment on, Random random, Consumer<TcpProxy> damage) {
    List<Member> victims = random.nextInt(3) == 0 ? on.gateways : List.of(one(on, random));
    boolean toPostgres = random.nextBoolean();
    List<TcpProxy> links =
        victims.stream().map(victim -> toPostgres ? victim.toPostgres : victim.toSearch).toList();
    links.forEach(damage);
    last(random);
    links.forEach(TcpProxy::heal);
  }

  private static void interfere(Deployment on, Random random, Function<HttpProxy, Fault> trap) {
    interfere(on, random, trap, sender -> {});
  }

  /** Goes on until a request has been caught, so that no fault is counted that did nothing. */
  private static void interfere(
      Deployment on, Random random, Function<HttpProxy, Fault> trap, Consumer<Member> toSender) {
    Map<Member, Fault> traps = new HashMap<>();
    on.gateways.forEach(gateway -> traps.put(gateway, trap.apply(gateway.requests)));
    toSender.accept(
        Waiting.await()
            .alias("a request to interfere with")
            .until(
                () ->
                    on.gateways.stream()
                        .filter(gateway -> !traps.get(gateway).caught().isEmpty())
                        .findFirst(),
                Optional::isPresent)
            .orElseThrow());
    last(random);
    traps.values().forEach(Fault::release);
  }

  private static void killPostgres(Deployment on, Consumer<DataFolder> whileDown) {
    on.writers.duringOutage(() -> {
      on.postgres.kill();
      whileDown.accept(on.postgres.files());
      on.postgres.restart();
    });
  }

  /** The watcher may have read a write that the server had not yet saved and confirmed. */
  private static void killSearch(Deployment on, Consumer<DataFolder> whileDown) {
    on.watcher.lookAway(() -> {
      on.search.kill();
      whileDown.accept(on.search.files());
      on.search.restart();
    });
  }

  private static Member one(Deployment on, Random random) {
    return pick(on.gateways, random);
  }

  private static <T> T pick(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Lets the fault last for a while. */
  private static void last(Random random) {
    Writers.pause(100 + random.nextInt(500));
  }
}
