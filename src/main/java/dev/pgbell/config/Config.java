package dev.pgbell.config;

import dev.pgbell.support.Lists;
import dev.pgbell.support.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A whole configuration.
 *
 * @param postgres null where the application gives only a {@code DataSource}
 * @param elasticsearch null where no index needs it
 */
public record Config(
    @Nullable PostgresConfig postgres,
    @Nullable SearchConfig elasticsearch,
    @Nullable HttpConfig http,
    Extensions extensions,
    List<IndexConfig> indexes) {
  /** Reads a file, filling {@code ${NAME}} values from the environment. */
  public static Config read(Path file, Map<String, String> environment) {
    return read(file, environment, InCode.NOTHING);
  }

  /** Holds what is given in code to the same rules as the file. */
  public static Config read(@Nullable Path file, Map<String, String> environment, InCode code) {
    Section top = top(file, environment, code);
    List<IndexConfig> indexes = new ArrayList<>();
    Problems problems = new Problems();
    Optional<PostgresConfig> postgres =
        code.hasDataSource() && top.get("postgres").isEmpty()
            ? Optional.empty()
            : problems.attempt(() -> PostgresConfig.read(top.require("postgres"), environment));
    Optional<SearchConfig> search =
        code.hasSearchClient()
            ? problems.attempt(() -> SearchConfig.ofClient(top.get("elasticsearch")))
            : top.get("elasticsearch")
                .flatMap(value -> problems.attempt(() -> SearchConfig.read(value)));
    Optional<Extensions> extensions = problems.attempt(() -> Extensions.read(top));
    Optional<HttpConfig> http =
        top.get("http")
            .flatMap(value -> problems.attempt(() -> HttpConfig.read(value)))
            .flatMap(read -> read);
    problems.check(() ->
        top.require("indexes")
            .entries()
            .forEach(
                (name, index) -> problems.check(() -> indexes.add(IndexConfig.read(name, index)))));
    if (!code.hasSearchClient() && indexes.stream().anyMatch(index -> index.sink() == null)) {
      problems.check(() -> top.require("elasticsearch"));
    }
    problems.throwIfAny();
    if (indexes.isEmpty()) {
      throw top.require("indexes")
          .problem(
              "\"indexes\" is empty. Indent an index under it: `pgbell init TABLE` prints one.");
    }
    return new Config(
        postgres.orElse(null),
        search.orElse(null),
        http.orElse(null),
        extensions.orElseThrow(),
        List.copyOf(indexes));
  }

  /** The database of a file that may be unfinished, empty or absent, else of the environment. */
  public static PostgresConfig readPostgres(Path file, Map<String, String> environment) {
    if (file.toFile().length() == 0) {
      return PostgresConfig.fromEnvironment(environment);
    }
    return PostgresConfig.read(
        top(file, environment, InCode.NOTHING).require("postgres"), environment);
  }

  private static Section top(@Nullable Path file, Map<String, String> environment, InCode code) {
    return Keys.FILE.in(YamlFile.read(file, environment, code));
  }

  public List<String> indexNames() {
    return Lists.map(indexes, IndexConfig::name);
  }

  public IndexConfig index(String name) {
    return indexes.stream()
        .filter(index -> index.name().equals(name))
        .findFirst()
        .orElseThrow(() ->
            new InvalidInputException(
                "The file has no index \"" + name + "\". " + Words.suggest(name, indexNames())));
  }
}
