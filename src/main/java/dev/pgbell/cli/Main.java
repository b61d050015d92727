package dev.pgbell.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgbell.config.Durations;
import dev.pgbell.config.InvalidInputException;
import dev.pgbell.spi.PgbellException;
import dev.pgbell.support.Release;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point of the JAR. */
@Command(
    name = "pgbell",
    description = "Keeps Elasticsearch in step with PostgreSQL.",
    versionProvider = Main.Version.class,
    subcommands = {
      InitCommand.class,
      CheckCommand.class,
      PreviewCommand.class,
      MigrateCommand.class,
      RunCommand.class,
      StatusCommand.class,
      WaitCommand.class,
      RebuildCommand.class,
      PromoteCommand.class,
      RollbackCommand.class,
      PruneCommand.class,
      VerifyCommand.class,
      ResyncCommand.class,
      ParkedCommand.class,
      AdoptCommand.class,
      UninstallCommand.class,
      SchemaCommand.class,
      CompletionCommand.class
    },
    footerHeading = "%nTo begin:%n",
    footer = {
      "  pgbell init article > pgbell.yml",
      "  pgbell migrate",
      "  pgbell run",
      "",
      "Exit status: 0 done, 1 failed or found a difference, 2 wrong call or file."
    })
public final class Main {
  static final int DONE = 0;
  static final int FAILED = 1;
  static final int INVALID = 2;

  @Option(
      names = {"-c", "--config"},
      paramLabel = "FILE",
      scope = ScopeType.INHERIT,
      description = "The configuration. Default: pgbell.yml.")
  Path file = Path.of("pgbell.yml");

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  final Map<String, String> environment;

  private Main(Map<String, String> environment) {
    this.environment = environment;
  }

  public static void main(String[] args) {
    Logging.configure();
    // The JDK's HTTP server reads these once. Without them, a client that stalls keeps a thread.
    System.setProperty("sun.net.httpserver.maxReqTime", "5");
    System.setProperty("sun.net.httpserver.maxRspTime", "30");
    System.setProperty("sun.net.httpserver.nodelay", "true");
    PrintWriter out = new PrintWriter(System.out, true, UTF_8);
    PrintWriter err = new PrintWriter(System.err, true, UTF_8);
    Thread main = Thread.currentThread();
    CompletableFuture<Integer> status = new CompletableFuture<>();
    // A signal interrupts the command, which finishes the batch in hand and chooses the status.
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(() -> {
              main.interrupt();
              Runtime.getRuntime()
                  .halt(status.completeOnTimeout(FAILED, 1, TimeUnit.MINUTES).join());
            }));
    try {
      status.complete(execute(System.getenv(), out, err, args));
    } finally {
      status.complete(FAILED);
    }
    System.exit(status.join());
  }

  /** Runs one command, and returns its exit status. Interrupting the thread stops it. */
  public static int execute(
      Map<String, String> environment, PrintWriter out, PrintWriter err, String... args) {
    try {
      return new CommandLine(new Main(environment))
          .setOut(out)
          .setErr(err)
          .setExpandAtFiles(false)
          .registerConverter(
              Duration.class,
              text ->
                  Durations.parse(text)
                      .orElseThrow(() ->
                          new CommandLine.TypeConversionException(
                              "\"" + text + "\" is not " + Durations.FORM)))
          .setParameterExceptionHandler((e, arguments) -> refuse(e, err))
          .setExecutionExceptionHandler((e, command, parsed) -> fail(e, err))
          .execute(args);
    } finally {
      out.flush();
      err.flush();
    }
  }

  private static int refuse(ParameterException e, PrintWriter err) {
    err.println(e.getMessage());
    UnmatchedArgumentException.printSuggestions(e, err);
    err.println("See `" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help`.");
    return INVALID;
  }

  private static int fail(Exception e, PrintWriter err) {
    boolean stopped = e instanceof InterruptedException || Thread.currentThread().isInterrupted();
    Logging.sayLastWords(
        stopped
            ? "Stopped. Nothing is lost: run the command again to go on."
            : PgbellException.describe(e),
        err);
    LoggerFactory.getLogger(Main.class).debug("The command failed", e);
    return e instanceof InvalidInputException ? INVALID : FAILED;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"pgbell " + Release.version()};
    }
  }
}
