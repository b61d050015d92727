package dev.pgbell.postgres;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import dev.pgbell.config.PostgresConfig;
import dev.pgbell.spi.PgbellException;
import dev.pgbell.support.Network;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The connection pool. A transaction pooler may sit between, and is left nothing to keep. */
public final class Database implements AutoCloseable {
  private static final int MAX_CONNECTIONS = 20;
  private static final int OLDEST_SERVER = 14;

  /**
   * Documents must not depend on anyone's settings. A hidden row must raise an error, since it
   * would otherwise be deleted. Locks are given up before the application's deadlock check would
   * pick a victim, and a frozen gateway loses what it has claimed, and the locks of a result that
   * it has stopped reading.
   */
  private static final String SETTINGS =
      """
      SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
      SELECT set_config(name, value, true) FROM (VALUES
        ('TimeZone', 'UTC'), ('DateStyle', 'ISO, MDY'), ('IntervalStyle', 'postgres'),
        ('extra_float_digits', '3'), ('bytea_output', 'hex'), ('lc_monetary', 'C'),
        ('lc_numeric', 'C'), ('lc_time', 'C'), ('row_security', 'off'), ('jit', 'off'),
        ('max_parallel_workers_per_gather', '0'), ('lock_timeout', '500ms'),
        ('statement_timeout', '0'), ('idle_in_transaction_session_timeout', '2min'),
        ('tcp_user_timeout', '15s')
      ) setting (name, value)\
      """;

  private final @Nullable PostgresConfig config;
  private final @Nullable DataSource borrowed;
  private final DirectConnections direct = new DirectConnections();
  private @Nullable HikariDataSource pool;
  private volatile @Nullable Boolean readsCommitted;

  public Database(PostgresConfig config) {
    this(config, null);
  }

  /** Takes connections from the application's source if there is one, and else opens a pool. */
  public Database(@Nullable PostgresConfig config, @Nullable DataSource borrowed) {
    this.config = config;
    this.borrowed = borrowed;
  }

  /** Throws where there is only the application's source. */
  public PostgresConfig config() {
    if (config == null) {
      throw new PgbellException("a DataSource gives no URL to listen on.");
    }
    return config;
  }

  /** A session in which each statement commits by itself. */
  public Session connect() {
    try {
      Connection connection = supported(dataSource().getConnection());
      return borrowed == null
          ? new Session(this, connection, null)
          : new Session(this, connection, Loan.take(connection));
    } catch (SQLException e) {
      throw borrowed == null ? DatabaseException.connecting(config(), e) : DatabaseException.of(e);
    }
  }

  /** A session with an open transaction. */
  public Session begin() {
    Session session = connect();
    try {
      session.begin(SETTINGS);
      return session;
    } catch (DatabaseException e) {
      try (session) {
        throw e;
      }
    }
  }

  /** Runs fixed statements with the fewest round trips. They need not share a transaction. */
  public <T> T ask(Function<Session, T> work) {
    if (!readsCommittedByDefault()) {
      // A serializable read of the staging table would abort the application's writes.
      return transaction(work);
    }
    try (Session session = connect()) {
      return work.apply(session);
    }
  }

  /** Runs the work in one transaction, and commits it. */
  public <T> T transaction(Function<Session, T> work) {
    try (Session session = begin()) {
      T result = work.apply(session);
      session.commit();
      return result;
    }
  }

  /** Runs the work in one transaction, and commits it. */
  public void change(Consumer<Session> work) {
    try (Session session = begin()) {
      work.accept(session);
      session.commit();
    }
  }

  /** Opens the pool on first use, so that a wrong password is an error at once, not a time-out. */
  public synchronized DataSource dataSource() {
    if (borrowed != null) {
      return borrowed;
    }
    if (pool == null) {
      try {
        pool = new HikariDataSource(poolSettings(config()));
      } catch (HikariPool.PoolInitializationException e) {
        throw DatabaseException.connecting(
            config(), e.getCause() instanceof SQLException cause ? cause : new SQLException(e));
      }
    }
    return pool;
  }

  DirectConnections directConnections() {
    return direct;
  }

  /** The driver knows the version without asking. */
  private static Connection supported(Connection connection) throws SQLException {
    int version = connection.getMetaData().getDatabaseMajorVersion();
    if (version < OLDEST_SERVER) {
      connection.close();
      throw new PgbellException(
          "This is PostgreSQL "
              + version
              + ", and pgbell needs "
              + OLDEST_SERVER
              + " or later. Upgrade the server.");
    }
    return connection;
  }

  private boolean readsCommittedByDefault() {
    Boolean known = readsCommitted;
    if (known == null) {
      try (Session session = connect()) {
        known =
            session.ask(
                "SELECT current_setting('default_transaction_isolation') = 'read committed' AS yes");
      }
      readsCommitted = known;
    }
    return known;
  }

  private static HikariConfig poolSettings(PostgresConfig config) {
    Properties driver = new Properties();
    driver.setProperty("ApplicationName", "pgbell");
    driver.setProperty("socketTimeout", "60");
    driver.setProperty("loginTimeout", "10");
    driver.setProperty("tcpKeepAlive", "true");
    driver.putAll(config.properties());
    // Named statements outlive the transaction, so a session chooses when to use one.
    driver.setProperty("prepareThreshold", "0");
    if (config.hosts().size() > 1) {
      driver.setProperty("targetServerType", "primary");
    }
    HikariConfig settings = new HikariConfig();
    settings.setPoolName("pgbell");
    settings.setDriverClassName("org.postgresql.Driver");
    settings.setJdbcUrl(
        "jdbc:postgresql://"
            + String.join(",", config.hosts())
            + "/"
            + Network.encode(config.database()));
    settings.setDataSourceProperties(driver);
    settings.setMaximumPoolSize(MAX_CONNECTIONS);
    settings.setMinimumIdle(1);
    settings.setIdleTimeout(Duration.ofMinutes(1).toMillis());
    settings.setConnectionTimeout(Duration.ofSeconds(5).toMillis());
    settings.setValidationTimeout(Duration.ofSeconds(2).toMillis());
    return settings;
  }

  @Override
  public synchronized void close() {
    if (pool != null) {
      pool.close();
    }
  }
}
