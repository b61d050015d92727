package dev.pgbell.faults;

import static dev.pgbell.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Cli;
import dev.pgbell.testing.Command;
import dev.pgbell.testing.InProcessCli;
import dev.pgbell.testing.LocalPostgres;
import dev.pgbell.testing.PostgresAddress;
import dev.pgbell.testing.Sandbox;
import dev.pgbell.testing.Search;
import dev.pgbell.testing.Servers;
import dev.pgbell.testing.Session;
import dev.pgbell.testing.TcpProxy;
import dev.pgbell.testing.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A second server has the same database, with the same name. */
class FailoverIT {
  @AutoClose final LocalPostgres primary = LocalPostgres.start(Map.of("synchronous_commit", "on"));
  @AutoClose final Sandbox sandbox = Sandbox.on(Servers.shared().with(primary));
  final Cli pgbell = new InProcessCli(sandbox);
  final Search search = sandbox.search();

  @BeforeEach
  void load() {
    Items.load(sandbox);
  }

  @Test
  void theIndexesFollowAStandbyThatWasBehind() {
    PostgresAddress source = primary.superuser();
    TcpProxy replication = sandbox.own(new TcpProxy(source.host(), source.port()));
    LocalPostgres standby =
        sandbox.own(
            primary.startCopy(
                Map.of(
                    "standby.signal",
                    "",
                    "postgresql.auto.conf",
                    "primary_conninfo = '" + source.through(replication).url() + "'")));
    // The standby is listed first, and must be passed over until it is promoted.
    String url =
        sandbox.db().address().url().replace("@", "@127.0.0.1:" + standby.superuser().port() + ",");
    pgbell.start("run", "-c", file("both", url));
    Session survivor = sandbox.own(addressOn(standby).connect());
    sandbox.db().execute("UPDATE item SET price = 0 WHERE id = 20");
    eventually(() -> assertThat(survivor.number("SELECT price FROM item WHERE id = 20")).isZero());

    replication.cut();
    sandbox.db().execute(Items.CHANGES);
    Items.awaitInStep(sandbox);
    primary.kill();
    sandbox.own(standby.superuser().connect()).execute("SELECT pg_promote()");

    assertThat(survivor.number("SELECT price FROM item WHERE id = 1")).isEqualTo(10);
    Items.awaitInStep(search, survivor);
    survivor.execute("UPDATE item SET price = price + 1");
    Items.awaitInStep(search, survivor);
  }

  @Test
  void aCopyLeavesTheIndexesToItsOriginalForGood() {
    LocalPostgres clone = sandbox.own(primary.startCopy(Map.of()));
    Command production = startOnceKnown();
    Session staging = sandbox.own(addressOn(clone).connect());
    String stagingFile = file("staging", addressOn(clone).url());
    staging.execute(Items.CHANGES);

    assertThat(pgbell.run("run", "--once", "-c", stagingFile).hasStatus(1).err())
        .contains("prefix");
    production.stop();
    pgbell.run("run", "--once", "-c", stagingFile).hasStatus(1);

    Items.awaitInStep(sandbox);
    assertThat(search.indicesBehind("plain")).containsExactly("plain_000001");
  }

  @Test
  void aDatabaseAtANewAddressWritesNothingUntilItIsAdopted() {
    LocalPostgres restored = sandbox.own(primary.startCopy(Map.of()));
    Command production = startOnceKnown();
    sandbox.db().execute(Items.CHANGES);
    Items.awaitInStep(sandbox);
    production.stop();
    String moved = file("restored", addressOn(restored).url());

    assertThat(pgbell.run("run", "--once", "-c", moved).hasStatus(1).err())
        .contains("may be a copy", "prefix", "pgbell adopt");
    // A second gateway that is still waiting would take its removal for an objection.
    assertThat(search.indicesBehind("plain_000001_claim")).containsExactly("plain_000001");
    Items.awaitInStep(sandbox);

    assertThat(pgbell.run("check", "-c", moved).hasStatus(1).out()).contains("pgbell adopt");
    assertThat(pgbell.ok("adopt").out()).contains("nothing to adopt");

    pgbell.ok("adopt", "-c", moved);
    pgbell.ok("run", "--once", "-c", moved);
    assertThat(search.indices()).containsExactly("plain_000001", "stamped_000001");
    sandbox.db().execute("UPDATE item SET price = -1");
    assertThat(pgbell.run("run", "--once").hasStatus(1).err()).contains("prefix");
    Items.awaitInStep(search, sandbox.own(addressOn(restored).connect()));
  }

  @Test
  void aCopyThatHasHadItsOwnPrefixIsHarmlessWithoutIt() {
    LocalPostgres clone = sandbox.own(primary.startCopy(Map.of()));
    sandbox.own(addressOn(clone).connect()).execute(Items.CHANGES);
    String careless = file("careless", addressOn(clone).url());
    String careful =
        sandbox
            .write(
                "careful.yml",
                Unchecked.get(() -> Files.readString(Path.of(careless)))
                    .replaceFirst("prefix: \\W?" + search.prefix(), "$0staging_"))
            .toString();

    pgbell.ok("run", "--once", "-c", careful);
    assertThat(pgbell.run("run", "--once", "-c", careless).hasStatus(1).err()).contains("prefix");

    Items.awaitInStep(sandbox);
  }

  /** Copying restarted the original, whose gateway would otherwise wait for objections too. */
  private Command startOnceKnown() {
    sandbox.db().execute("UPDATE pgbell.installation SET server_started = DEFAULT");
    Command gateway = pgbell.start("run");
    sandbox.db().execute("UPDATE item SET price = 0 WHERE id = 20");
    Items.awaitInStep(sandbox);
    return gateway;
  }

  private PostgresAddress addressOn(LocalPostgres server) {
    PostgresAddress owner = sandbox.db().address();
    return server.superuser().in(owner.database()).as(owner.user(), owner.password());
  }

  private String file(String name, String postgresUrl) {
    return sandbox
        .write(
            name + ".yml",
            Deployment.connections(postgresUrl, search.url().toString(), sandbox) + Items.INDEXES)
        .toString();
  }
}
