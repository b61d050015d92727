package dev.pgbell.testing;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A command that was started, and may still be running. */
public abstract class Command implements AutoCloseable {
  Command() {}

  abstract CompletableFuture<Integer> exitStatus();

  abstract void askToStop();

  /** Standard output so far. */
  public abstract String out();

  /** Standard error so far. */
  public abstract String err();

  /** {@code kill -9}. Only a process can take it. */
  public Result kill() {
    throw new UnsupportedOperationException("Only a command started by JarCli can be killed");
  }

  /** Sends a signal such as {@code STOP} or {@code CONT}. Only a process can take it. */
  public void signal(String name) {
    throw new UnsupportedOperationException("Only a command started by JarCli takes SIG" + name);
  }

  public ProcessHandle process() {
    throw new UnsupportedOperationException("Only a command started by JarCli is a process");
  }

  public boolean isRunning() {
    return !exitStatus().isDone();
  }

  /** SIGTERM for a process and an interrupt for a thread. Waits for the end. */
  public Result stop() {
    askToStop();
    return awaitExit();
  }

  public Result awaitExit() {
    return awaitExit(Waiting.PATIENCE.multipliedBy(2));
  }

  public Result awaitExit(Duration limit) {
    int status =
        Unchecked.get(() -> {
          try {
            return exitStatus().get(limit.toMillis(), TimeUnit.MILLISECONDS);
          } catch (TimeoutException e) {
            throw new AssertionError("Still running after " + limit + ":\n" + out() + err(), e);
          }
        });
    return new Result(status, out(), err());
  }

  @Override
  public abstract void close();
}
