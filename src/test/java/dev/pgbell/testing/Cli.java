package dev.pgbell.testing;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs pgbell's commands. A command without {@code -c} gets the sandbox's {@code pgbell.yml}. */
public abstract class Cli {
  private final Sandbox sandbox;
  private final Map<String, String> environment = new HashMap<>();

  Cli(Sandbox sandbox) {
    this.sandbox = sandbox;
  }

  abstract Command launch(Map<String, String> environment, List<String> args);

  /** Sets an environment variable for the commands that follow. */
  public Cli withEnv(String name, String value) {
    environment.put(name, value);
    return this;
  }

  /** Runs a command to its end, whatever its status. */
  public Result run(String... args) {
    return start(args).awaitExit();
  }

  /** Runs a command that must exit with 0. */
  public Result ok(String... args) {
    return run(args).ok();
  }

  /** Starts a command, which ends with the sandbox at the latest. */
  public Command start(String... args) {
    List<String> line = new ArrayList<>(List.of(args));
    if (!line.isEmpty() && !line.get(0).startsWith("-") && !line.contains("-c")) {
      if (sandbox.usesGrantedRole() && line.remove("--migrate")) {
        Command migrate = start("migrate");
        if (migrate.awaitExit().status() != 0) {
          return migrate;
        }
      }
      line.addAll(sandbox.optionsFor(line.get(0)));
    }
    return sandbox.own(launch(Map.copyOf(environment), line));
  }
}
