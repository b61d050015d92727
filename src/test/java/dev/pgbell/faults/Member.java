package dev.pgbell.faults;

import static dev.pgbell.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Cli;
import dev.pgbell.testing.Command;
import dev.pgbell.testing.HttpProxy;
import dev.pgbell.testing.JarCli;
import dev.pgbell.testing.PostgresAddress;
import dev.pgbell.testing.Sandbox;
import dev.pgbell.testing.TcpProxy;
import java.nio.file.Path;
import java.util.function.Consumer;

/** One of several gateways: a process, with its own network to each server. */
final class Member {
  final TcpProxy toPostgres;
  final TcpProxy toSearch;
  final HttpProxy requests;

  private final Cli cli;
  private final Path file;
  private Command process;

  Member(Sandbox sandbox, String name, String indexes) {
    PostgresAddress postgres = sandbox.db().address();
    toPostgres = sandbox.own(new TcpProxy(postgres.host(), postgres.port()));
    requests = sandbox.own(new HttpProxy(sandbox.search().url()));
    toSearch = sandbox.own(new TcpProxy(requests.url().getHost(), requests.url().getPort()));
    file =
        sandbox.write(
            name + ".yml",
            Deployment.connections(
                    postgres.through(toPostgres).url(),
                    "http://127.0.0.1:" + toSearch.port(),
                    sandbox)
                + indexes);
    cli = new JarCli(sandbox);
    start();
  }

  Command process() {
    return process;
  }

  void awaitFollowing() {
    eventually(() -> assertThat(process.err()).contains("Following changes"));
  }

  /** Ends the process with {@link Command#kill} or {@link Command#stop}, and starts another. */
  void replace(Consumer<Command> end) {
    assertWell();
    end.accept(process);
    start();
  }

  void assertWell() {
    assertThat(process.isRunning()).as("the gateway is running:%n%s", process.err()).isTrue();
    assertThat(process.err()).doesNotContain("Unexpected", "\tat ");
  }

  private void start() {
    process = cli.start("run", "-c", file.toString());
  }
}
