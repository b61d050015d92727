package dev.pgbell.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.Properties;

/** A database, and the role to enter it as. */
public record PostgresAddress(
    String host, int port, String database, String user, String password) {

  /** Reads {@code postgres://user:password@host:port/database}. */
  public static PostgresAddress parse(String url) {
    URI uri = URI.create(url);
    if (uri.getHost() == null || uri.getUserInfo() == null || uri.getPath().length() < 2) {
      throw new IllegalArgumentException("Expected postgres://user:password@host:port/database");
    }
    String[] login = uri.getUserInfo().split(":", 2);
    int port = uri.getPort() < 0 ? 5432 : uri.getPort();
    return new PostgresAddress(
        uri.getHost(),
        port,
        uri.getPath().substring(1),
        login[0],
        login.length > 1 ? login[1] : "");
  }

  public PostgresAddress in(String otherDatabase) {
    return new PostgresAddress(host, port, otherDatabase, user, password);
  }

  public PostgresAddress as(String otherUser, String otherPassword) {
    return new PostgresAddress(host, port, database, otherUser, otherPassword);
  }

  public PostgresAddress through(TcpProxy proxy) {
    return new PostgresAddress("127.0.0.1", proxy.port(), database, user, password);
  }

  /** With the user and password. */
  public String url() {
    return "postgres://%s:%s@%s:%d/%s"
        .formatted(encode(user), encode(password), host, port, database);
  }

  /** Without the user and password. */
  public String jdbcUrl() {
    return "jdbc:postgresql://%s:%d/%s".formatted(host, port, database);
  }

  /** Opens a session, which the caller closes. */
  public Session connect() {
    return new Session(open());
  }

  Connection open() {
    Properties properties = new Properties();
    properties.setProperty("user", user);
    properties.setProperty("password", password);
    properties.setProperty("ApplicationName", "harness");
    return Unchecked.get(() -> DriverManager.getConnection(jdbcUrl(), properties));
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
