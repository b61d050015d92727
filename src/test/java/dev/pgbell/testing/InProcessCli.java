package dev.pgbell.testing;

import dev.pgbell.cli.Main;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Runs commands on threads of the test's own JVM, which is quick. Logs go to the test's output. */
public final class InProcessCli extends Cli {
  public InProcessCli(Sandbox sandbox) {
    super(sandbox);
  }

  @Override
  Command launch(Map<String, String> environment, List<String> args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    CompletableFuture<Integer> status = new CompletableFuture<>();
    Thread thread =
        new Thread(
            () -> {
              try {
                status.complete(
                    Main.execute(
                        environment,
                        new PrintWriter(out),
                        new PrintWriter(err),
                        args.toArray(String[]::new)));
              } catch (Error e) {
                status.completeExceptionally(e);
              }
            },
            "command-" + String.join("-", args.subList(0, Math.min(1, args.size()))));
    thread.setDaemon(true);
    thread.start();
    return new Command() {
      @Override
      CompletableFuture<Integer> exitStatus() {
        return status;
      }

      @Override
      void askToStop() {
        thread.interrupt();
      }

      @Override
      public String out() {
        return out.toString();
      }

      @Override
      public String err() {
        return err.toString();
      }

      @Override
      public void close() {
        stop();
      }
    };
  }
}
