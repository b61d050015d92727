package dev.pgbell.testing;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/**
 * What one test owns: a database, a prefix for index names, and a folder. Closing it ends the
 * commands and proxies started in it, and removes the rest.
 *
 * <pre>
 * &#64;AutoClose final Sandbox sandbox = Sandbox.create();
 * final Cli pgbell = new JarCli(sandbox);
 * </pre>
 */
public final class Sandbox implements AutoCloseable {
  private static final String OWNERS_FILE = "owner.yml";

  private final Resources resources = new Resources();
  private final Path folder = Scratch.newFolder("sandbox");
  private final Database database;
  private final Search search;
  private PostgresAddress gatewayPostgres;
  private URI gatewaySearch;
  private PostgresAddress grantedRole;

  private Sandbox(Servers servers, String name, String prefix) {
    resources.add(() -> Scratch.delete(folder));
    database = resources.add(new Database(servers.postgres(), name));
    search = new Search(servers.search(), prefix);
    resources.add(() -> search.indices().forEach(search::deleteIndex));
    gatewayPostgres = database.address();
    gatewaySearch = servers.search();
  }

  /** On the servers that all tests share. */
  public static Sandbox create() {
    return on(Servers.shared());
  }

  public static Sandbox on(Servers servers) {
    return on(servers, "test");
  }

  /** The database's name and the prefix both start with the purpose. */
  public static Sandbox on(Servers servers, String purpose) {
    String name = purpose + "_" + UUID.randomUUID().toString().substring(0, 8);
    return new Sandbox(servers, name, name + "_");
  }

  /** On a new pair of servers, where index names need no prefix. */
  public static Sandbox onPrivateServers(String databaseName) {
    return new Sandbox(Servers.startPrivate(), databaseName, "");
  }

  public Database db() {
    return database;
  }

  public Search search() {
    return search;
  }

  public Path folder() {
    return folder;
  }

  /**
   * Writes {@code pgbell.yml}: the connection sections, then this text. The file so far ends inside
   * {@code elasticsearch:}, so leading lines that are indented by two spaces add to that section.
   */
  public Path configure(String yaml) {
    if (grantedRole == null) {
      return write("pgbell.yml", connections(gatewayPostgres) + yaml);
    }
    write(OWNERS_FILE, connections(gatewayPostgres) + yaml);
    return write(
        "pgbell.yml",
        connections(gatewayPostgres.as(grantedRole.user(), grantedRole.password())) + yaml);
  }

  private String connections(PostgresAddress postgres) {
    String connections =
        """
        postgres:
          url: %s
        elasticsearch:
          url: %s
        """
            .formatted(postgres.url(), gatewaySearch);
    String prefix = search.prefix().isEmpty() ? "" : "  prefix: " + search.prefix() + "\n";
    return connections + prefix;
  }

  /** Writes any file in the folder. */
  public Path write(String name, String content) {
    return Unchecked.get(() -> Files.writeString(folder.resolve(name), content));
  }

  /** Configurations written from now on enter the database as this role. */
  public void connectAs(PostgresAddress role) {
    gatewayPostgres = gatewayPostgres.as(role.user(), role.password());
  }

  /**
   * As in production: the owner migrates and uninstalls, and every other command has a new role
   * with only what {@code migrate --grant} gave it.
   */
  public PostgresAddress useGrantedRole() {
    grantedRole = database.createRole("granted");
    return grantedRole;
  }

  /** Configurations written from now on go through the proxy. The test's own SQL does not. */
  public TcpProxy proxyPostgres() {
    TcpProxy proxy = own(new TcpProxy(gatewayPostgres.host(), gatewayPostgres.port()));
    gatewayPostgres = gatewayPostgres.through(proxy);
    return proxy;
  }

  /** Configurations written from now on go through the proxy. {@link #search} does not. */
  public HttpProxy proxySearch() {
    HttpProxy proxy = own(new HttpProxy(gatewaySearch));
    gatewaySearch = proxy.url();
    return proxy;
  }

  /** As {@link #proxySearch}, for faults of the network rather than of one request. */
  public TcpProxy proxySearchConnections() {
    TcpProxy proxy = own(new TcpProxy(gatewaySearch.getHost(), gatewaySearch.getPort()));
    gatewaySearch = URI.create("http://127.0.0.1:" + proxy.port());
    return proxy;
  }

  /** Configurations written from now on use this address. {@link #search} does not. */
  public void reachSearchAt(URI url) {
    gatewaySearch = url;
  }

  /** Closes the resource with the sandbox, before anything that is older. */
  public <T extends AutoCloseable> T own(T resource) {
    return resources.add(resource);
  }

  boolean usesGrantedRole() {
    return grantedRole != null;
  }

  /** What to add to a command that names no file. */
  List<String> optionsFor(String command) {
    boolean owners = usesGrantedRole() && List.of("migrate", "uninstall").contains(command);
    Path file = folder.resolve(owners ? OWNERS_FILE : "pgbell.yml");
    if (!Files.exists(file)) {
      return List.of();
    }
    return owners && command.equals("migrate")
        ? List.of("-c", file.toString(), "--grant", grantedRole.user())
        : List.of("-c", file.toString());
  }

  @Override
  public void close() {
    resources.close();
  }
}
