package dev.pgbell.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.encoder.Encoder;
import dev.pgbell.support.Words;
import java.io.PrintWriter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The JAR's logging. It is set up in code, so that the library forces nothing on an application.
 */
final class Logging {
  private static boolean json;

  private Logging() {}

  /** The libraries stay silent: pgbell reports their failures once, with the fix. */
  static void configure() {
    java.util.logging.LogManager.getLogManager().reset();
    LoggerContext context = (LoggerContext) LoggerFactory.getILoggerFactory();
    context.reset();
    String format = System.getenv().getOrDefault("PGBELL_LOG_FORMAT", "");
    json = format.equalsIgnoreCase("json");
    Encoder<ILoggingEvent> encoder = json ? new JsonLine() : textLine();
    encoder.setContext(context);
    encoder.start();
    ConsoleAppender<ILoggingEvent> console = new ConsoleAppender<>();
    console.setContext(context);
    console.setTarget("System.err");
    console.setEncoder(encoder);
    console.start();
    context.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.OFF);
    context.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(console);
    context
        .getLogger("dev.pgbell")
        .setLevel(Level.toLevel(System.getenv("PGBELL_LOG_LEVEL"), Level.INFO));
    if (!format.matches("(?i)json|text|")) {
      LoggerFactory.getLogger(Logging.class)
          .warn("PGBELL_LOG_FORMAT is text or json, not \"{}\".", Words.oneLine(format));
    }
  }

  /** Whatever collects JSON logs must also be able to read why the process ended. */
  static void sayLastWords(String failure, PrintWriter err) {
    if (json) {
      LoggerFactory.getLogger(Logging.class).error(failure);
    } else {
      err.println(failure);
    }
  }

  private static Encoder<ILoggingEvent> textLine() {
    PatternLayoutEncoder encoder = new PatternLayoutEncoder();
    encoder.setPattern("%date{yyyy-MM-dd HH:mm:ss} %-5level %message%n");
    encoder.setCharset(UTF_8);
    return encoder;
  }
}
