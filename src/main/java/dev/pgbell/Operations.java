package dev.pgbell;

import dev.pgbell.capture.Migrations;
import dev.pgbell.capture.Uninstaller;
import dev.pgbell.config.Config;
import dev.pgbell.config.HttpConfig;
import dev.pgbell.config.InvalidInputException;
import dev.pgbell.deliver.Delivery;
import dev.pgbell.deliver.Dispatcher;
import dev.pgbell.document.Outlets;
import dev.pgbell.maintain.Findings;
import dev.pgbell.maintain.Progress;
import dev.pgbell.maintain.RebuildOptions;
import dev.pgbell.maintain.Rebuilds;
import dev.pgbell.maintain.Resyncs;
import dev.pgbell.maintain.Retries;
import dev.pgbell.maintain.Roster;
import dev.pgbell.maintain.Succession;
import dev.pgbell.maintain.Waiter;
import dev.pgbell.plan.Plan;
import dev.pgbell.plan.compile.Proposal;
import dev.pgbell.postgres.Database;
import dev.pgbell.postgres.DatabaseException;
import dev.pgbell.report.Checkup;
import dev.pgbell.report.ParkedDocument;
import dev.pgbell.report.Preview;
import dev.pgbell.report.Status;
import dev.pgbell.report.StatusReader;
import dev.pgbell.spi.PgbellException;
import dev.pgbell.store.Definitions;
import dev.pgbell.store.Generation;
import dev.pgbell.store.Generations;
import dev.pgbell.store.Installation;
import dev.pgbell.store.Parked;
import dev.pgbell.support.Lists;
import dev.pgbell.transform.Plugins;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Everything that pgbell does, in the detail that the command line needs. Applications use {@link
 * Pgbell}: this class may change in any release. Methods that stage work also deliver it, so they
 * need no running gateway.
 */
public final class Operations implements AutoCloseable {

  private final Config config;
  private final Database database;
  private final Sinks sinks;
  private final Plugins plugins;
  private final List<Gateway> gateways = new CopyOnWriteArrayList<>();
  private final Outlets outlets;
  private final FilePlans plans;
  private final Launcher launcher;

  Operations(Config config, Database database, Sinks sinks, Plugins plugins) {
    this.config = config;
    this.database = database;
    this.sinks = sinks;
    this.plugins = plugins;
    this.outlets = new Outlets(sinks::of, plugins::open);
    this.plans = new FilePlans(config, database, outlets);
    this.launcher = new Launcher(config, database, outlets, plans);
  }

  /** Reads a configuration file. Connections are made when they are first needed. */
  public static Operations open(Path file, Map<String, String> environment) {
    return Pgbell.builder().file(file).environment(environment).build().operations();
  }

  /** A configuration for these tables, from the database that the file or the environment names. */
  public static String propose(Path file, Map<String, String> environment, List<String> tables) {
    try (Database database = new Database(Config.readPostgres(file, environment))) {
      return database.transaction(session -> Proposal.yaml(session, tables));
    }
  }

  /**
   * Installs the schema and the triggers, and gives each of the roles what a gateway needs. Returns
   * on how many tables it changed the triggers.
   */
  public int migrate(List<String> grantees) throws InterruptedException {
    List<Plan> all = plans.all();
    try {
      return Migrations.apply(database, all, grantees);
    } catch (DatabaseException e) {
      throw e.hasState("42501")
          ? new PgbellException(
              e.getMessage()
                  + " Run `pgbell migrate` as a role that owns the tables and may create a schema, then try again.",
              e)
          : e;
    }
  }

  /** What {@link #migrate} does, as plain SQL for another tool to apply. */
  public String migrationScript(List<String> grantees) {
    return Migrations.script(plans.all(), grantees);
  }

  /**
   * Removes the triggers, columns and schema, and leaves the indices. Returns whether there were
   * any.
   */
  public boolean uninstall() throws InterruptedException {
    return Uninstaller.uninstall(database);
  }

  /**
   * Starts a gateway, which loads the indexes that do not exist yet and follows changes.
   *
   * @param rebuild whether it also rebuilds those whose definition has changed
   * @param onDelivery hears of each batch, and must be quick
   */
  public Gateway start(boolean rebuild, Consumer<Delivery> onDelivery) {
    Gateway gateway = launcher.start(rebuild, onDelivery);
    gateways.add(gateway);
    return gateway;
  }

  /**
   * Takes the indices from the database that this one has moved from. False if nothing has moved.
   */
  public boolean adopt() {
    database.change(Installation::require);
    return new Succession(database, outlets).adopt();
  }

  /** Where the file asks for a status page. */
  public Optional<HttpConfig> http() {
    return Optional.ofNullable(config.http());
  }

  /** Runs a gateway until nothing is left to deliver. Returns how many documents are parked. */
  public long runOnce(boolean rebuild) throws InterruptedException {
    return launcher.runOnce(rebuild);
  }

  /**
   * Waits until everything committed so far is searchable. Returns how many documents are parked.
   */
  public long await(Duration timeout) throws InterruptedException {
    database.change(Installation::require);
    launcher.feeds().catchUp(timeout);
    return new Waiter(database, outlets, config.indexNames()).await(timeout);
  }

  /** How each index stands, from the database alone. */
  public Status status() {
    return database.transaction(session -> {
      Installation.require(session);
      return StatusReader.read(session, outlets, config.indexes());
    });
  }

  /** Looks for all that would keep the indexes from being right or quick. Changes nothing. */
  public Checkup.Result check() {
    Checkup.Result found = Checkup.run(database, outlets, config.indexes());
    return new Checkup.Result(
        Lists.concat(found.problems(), launcher.feeds().problems()), found.fileIsValid());
  }

  /** Shows what an index would hold. It needs no migration and no sink. */
  public Preview preview(String index) {
    Plan plan = plans.of(config.index(index));
    return new Preview(database, plan, outlets.transformsOf(plan));
  }

  /** Builds a generation from the file, migrating first if that needs new triggers. */
  public Findings rebuild(String index, RebuildOptions options, Consumer<Progress> progress)
      throws InterruptedException {
    Plan plan = plans.usable(config.index(index));
    if (!database.ask(
        session ->
            Installation.exists(session)
                && Definitions.exists(session, plan.id())
                && !Definitions.lapses(session).containsKey(plan.id()))) {
      migrate(List.of());
    }
    return delivering(
        index, () -> new Rebuilds(database, outlets).rebuild(plan, options, progress));
  }

  /** Verifies the newest generation and swaps it in. Returns its name. */
  public String promote(String index, boolean replaceIndex) throws InterruptedException {
    return delivering(index, () -> new Rebuilds(database, outlets).promote(index, replaceIndex));
  }

  /** Swaps the previous generation back in. Returns its name. */
  public String rollback(String index) throws InterruptedException {
    return delivering(index, () -> new Rebuilds(database, outlets).rollback(index));
  }

  /**
   * Drops the generations that are not serving, and returns their names.
   *
   * @param forget whether to stop keeping the serving one current, once the file no longer has it
   */
  public List<String> prune(String index, boolean forget) throws InterruptedException {
    requireKnown(index);
    if (forget && config.indexNames().contains(index)) {
      throw new InvalidInputException(
          index + " is still in the file, so a gateway would load it again. Take it out first.");
    }
    new Succession(database, outlets).settle();
    return new Roster(database, outlets).prune(index, forget);
  }

  /** Compares a generation with the database: the one with this number, or else the serving one. */
  public Findings verify(String index, @Nullable Integer generation, boolean repair)
      throws InterruptedException {
    return delivering(
        index, () -> new Rebuilds(database, outlets).verify(index, generation, repair));
  }

  /** Indexes documents again, and deletes those that have no row. */
  public Resyncs.Result resync(String index, Iterator<String> ids) throws InterruptedException {
    return delivering(index, () -> new Resyncs(database, outlets).ids(index, ids));
  }

  /** Indexes again the rows that meet an SQL condition. */
  public Resyncs.Result resyncWhere(String index, String condition) throws InterruptedException {
    return delivering(index, () -> new Resyncs(database, outlets).where(index, condition));
  }

  /** Up to {@code limit} from each generation of the index, or of every index. */
  public List<ParkedDocument> parked(@Nullable String index, int limit) {
    List<Generation> generations = generations(index);
    return database.ask(session ->
        generations.stream()
            .flatMap(generation ->
                Parked.list(session, generation, limit).stream()
                    .map(parked ->
                        new ParkedDocument(
                            generation.index(),
                            outlets.open(session, generation).name(),
                            parked.id(),
                            parked.reason())))
            .toList());
  }

  /** How many documents are parked in the generations of the index, or of every index. */
  public long countParked(@Nullable String index) {
    List<Generation> generations = generations(index);
    return database.ask(session ->
        generations.stream().mapToLong(generation -> Parked.count(session, generation)).sum());
  }

  /** Tries parked documents again, and returns how many there were. */
  public long retryParked(@Nullable String index) throws InterruptedException {
    return delivering(index, () -> new Resyncs(database, outlets).parked(generations(index)));
  }

  private <T> T delivering(@Nullable String index, Retries.Step<T> work)
      throws InterruptedException {
    requireKnown(index);
    new Succession(database, outlets).settle();
    try (Dispatcher dispatcher = Dispatcher.polling(database, outlets, () -> {})) {
      return work.run();
    }
  }

  private void requireKnown(@Nullable String index) {
    if (generations(index).isEmpty() && index != null) {
      config.index(index);
    }
  }

  private List<Generation> generations(@Nullable String index) {
    return database.ask(session -> {
      Installation.require(session);
      return index == null ? Generations.all(session) : Generations.of(session, index);
    });
  }

  /** Stops its gateways, and closes everything but what the application gave it. */
  @Override
  public void close() {
    try (database;
        sinks;
        plugins) {
      gateways.forEach(Gateway::close);
    }
  }
}
