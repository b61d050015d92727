package dev.pgbell.cli;

import dev.pgbell.Operations;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "wait",
    description = "Return when everything committed so far is searchable.",
    footer = "%nExample: pgbell wait --timeout 2m")
final class WaitCommand extends Subcommand {
  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "Fail after this long. Default: 30s.")
  Duration timeout = Duration.ofSeconds(30);

  @Override
  public Integer call() throws InterruptedException {
    try (Operations pgbell = open()) {
      return statusFor(pgbell.await(timeout));
    }
  }
}
