package dev.pgbell.cli;

import dev.pgbell.Gateway;
import dev.pgbell.Operations;
import dev.pgbell.maintain.Retries;
import dev.pgbell.web.StatusServer;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "run",
    description = "Load new indexes, and follow changes.",
    footer = "%nExample: pgbell run --migrate --rebuild")
final class RunCommand extends Subcommand {
  private static final Logger LOG = LoggerFactory.getLogger(RunCommand.class);

  @Option(names = "--migrate", description = "Migrate first.")
  boolean migrate;

  @Option(names = "--rebuild", description = "Rebuild the indexes whose definition has changed.")
  boolean rebuild;

  @Option(names = "--once", description = "Exit when nothing is left to deliver.")
  boolean once;

  @Override
  public Integer call() throws InterruptedException {
    try (Operations pgbell = open()) {
      if (once) {
        migrateIfAsked(pgbell);
        return statusFor(pgbell.runOnce(rebuild));
      }
      try (StatusServer web = pgbell.http().map(StatusServer::new).orElse(null);
          Gateway gateway = Retries.whileItMayPass("Starting", () -> start(pgbell, web))) {
        LOG.info("Following changes");
        awaitSignal();
      } catch (InterruptedException stop) {
        LOG.info("Stopped");
      }
      return Main.DONE;
    }
  }

  private Gateway start(Operations pgbell, @Nullable StatusServer web) throws InterruptedException {
    return web == null
        ? migrateIfAsked(pgbell).start(rebuild, delivery -> {})
        : web.watch(pgbell, onDelivery -> migrateIfAsked(pgbell).start(rebuild, onDelivery));
  }

  private Operations migrateIfAsked(Operations pgbell) throws InterruptedException {
    if (migrate) {
      pgbell.migrate(List.of());
    }
    return pgbell;
  }

  private static void awaitSignal() throws InterruptedException {
    try {
      new CountDownLatch(1).await();
    } finally {
      LOG.info("Stopping, after the batches in hand");
    }
  }
}
