package dev.pgbell.postgres;

import static java.util.Objects.requireNonNullElse;

import dev.pgbell.config.PostgresConfig;
import dev.pgbell.spi.PgbellException;
import dev.pgbell.support.Network;
import java.io.IOException;
import java.sql.SQLException;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** A failure of PostgreSQL or of the way there, sorted by who can mend it. */
public final class DatabaseException extends PgbellException {
  private static final long serialVersionUID = 1L;

  public static final String HIDDEN_ROWS_FIX =
      "Rows would be hidden: connect as the table's owner, or as a role with BYPASSRLS.";

  private final String state;
  private final String reason;

  private DatabaseException(String message, String reason, SQLException cause) {
    super(message, cause);
    this.state = requireNonNullElse(cause.getSQLState(), "08000");
    this.reason = reason;
  }

  public static DatabaseException of(SQLException cause) {
    String reason = reasonOf(cause);
    boolean lost = requireNonNullElse(cause.getSQLState(), "08").matches("(08|57P).*");
    String fix =
        lost
            ? " If this lasts, check that the server is up, and the network."
            : hidesRows(cause) ? " " + HIDDEN_ROWS_FIX : "";
    return new DatabaseException("PostgreSQL: " + reason + "." + fix, reason, cause);
  }

  static DatabaseException connecting(PostgresConfig config, SQLException failure) {
    // The pool reports its own time-out, and keeps the driver's error as the cause.
    SQLException cause = failure.getCause() instanceof SQLException driver ? driver : failure;
    String state = requireNonNullElse(cause.getSQLState(), "");
    String reason =
        cause.getCause() instanceof IOException network
            ? Network.reasonOf(network)
            : reasonOf(cause);
    String fix =
        isAboutTls(cause)
            ? "Check that the server has TLS, and that sslrootcert names the authority of a certificate for this host"
            : state.equals("42501")
                ? "As the database's owner, run `pgbell migrate --grant ROLE`"
                : state.startsWith("28") || state.equals("08004")
                    ? "Check the user and the password"
                    : state.equals("3D000")
                        ? "Check the database name in postgres.url"
                        : "Check postgres.url, and that the server is up";
    return new DatabaseException(
        "Cannot connect to PostgreSQL at " + config + ": " + reason + ". " + fix + ".",
        reason,
        cause);
  }

  /** The driver gives these failures no state of their own. */
  private static boolean isAboutTls(SQLException cause) {
    return cause.getCause() instanceof SSLException
        || (serverMessage(cause) == null
            && String.valueOf(cause.getMessage()).matches("(?s).*(SSL|hostnameverifier).*"));
  }

  private static boolean hidesRows(@Nullable Throwable cause) {
    ServerErrorMessage server = serverMessage(cause);
    return server != null && "check_enable_rls".equals(server.getRoutine());
  }

  private static @Nullable ServerErrorMessage serverMessage(@Nullable Throwable cause) {
    return cause instanceof PSQLException driver ? driver.getServerErrorMessage() : null;
  }

  private static String reasonOf(SQLException cause) {
    ServerErrorMessage server = serverMessage(cause);
    String reason =
        server == null
            ? cause.getMessage()
            : server.getMessage() + (server.getHint() == null ? "" : ". " + server.getHint());
    return String.valueOf(reason).replaceFirst("\\.$", "");
  }

  /** What the server said, to go inside another message. */
  public String reason() {
    return reason;
  }

  /** Whether the SQLSTATE starts with one of these. */
  public boolean hasState(String... prefixes) {
    return Stream.of(prefixes).anyMatch(state::startsWith);
  }

  /** The server is away, busy, short of something, a standby, or chose us to give way. */
  @Override
  public boolean mayPass() {
    return hasState("08", "25", "40", "53", "55P03", "57", "58") && !hasState("08004");
  }

  /** A value made an expression throw, so other rows may be fine. */
  public boolean isCausedByData() {
    return hasState("21", "22", "23", "2F", "38", "39", "54", "P0", "XX000");
  }

  /** Row-level security applies to this role. */
  public boolean hidesRows() {
    return hidesRows(getCause());
  }
}
