package dev.pgbell.testing;

import java.sql.Connection;
import java.util.Deque;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedDeque;

/**
 * A new database, owned by a new role that is no superuser. Statements run as that role, commit by
 * themselves, and may come from any thread. Closing drops the database and its roles.
 */
public final class Database extends Sql implements AutoCloseable {
  private final PostgresAddress server;
  private final String name;
  private final PostgresAddress owner;
  private final Resources roles = new Resources();
  private final Resources sessions = new Resources();
  private final Deque<Session> idle = new ConcurrentLinkedDeque<>();

  Database(PostgresAddress server, String name) {
    this.server = server;
    this.name = name;
    this.owner = createRole("owner");
    administer("CREATE DATABASE " + name + " OWNER " + owner.user());
  }

  /** The database, entered as its owner. */
  public PostgresAddress address() {
    return owner;
  }

  /** A session of the owner. Like all that follow, it is closed with the database at the latest. */
  public Session session() {
    return sessions.add(owner.connect());
  }

  /** An open transaction of the owner. */
  public Session begin() {
    return session().begin();
  }

  public Session superuser() {
    return sessions.add(server.in(name).connect());
  }

  /** A further role that can log in, and has been granted nothing. */
  public PostgresAddress createRole(String purpose) {
    PostgresAddress role = server.in(name).as(name + "_" + purpose, UUID.randomUUID().toString());
    administer(
        "SET password_encryption = 'scram-sha-256'; CREATE ROLE %s LOGIN PASSWORD '%s'"
            .formatted(role.user(), role.password()));
    roles.add(() -> administer("DROP ROLE " + role.user()));
    return role;
  }

  /** Returns once a statement of this session waits for another's lock. */
  public void awaitBlocked(Session session) {
    int pid = session.pid();
    Waiting.await().until(() -> number("SELECT cardinality(pg_blocking_pids(?))", pid) > 0);
  }

  @Override
  public void close() {
    sessions.close();
    administer("DROP DATABASE IF EXISTS " + name + " WITH (FORCE)");
    roles.close();
  }

  @Override
  <T> T withConnection(Work<Connection, T> work) {
    Session session = borrow();
    try {
      return session.withConnection(work);
    } finally {
      idle.push(session);
    }
  }

  /** An idle session may have died with a server that the test restarted. */
  private Session borrow() {
    for (Session session = idle.poll(); session != null; session = idle.poll()) {
      if (session.withConnection(connection -> connection.isValid(5))) {
        return session;
      }
    }
    return session();
  }

  private void administer(String sql) {
    try (Session session = server.connect()) {
      session.execute(sql);
    }
  }
}
