package dev.pgbell.config;

import dev.pgbell.support.Lists;
import dev.pgbell.support.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A whole configuration file. */
public record Config(
    PostgresConfig postgres,
    SearchConfig elasticsearch,
    @Nullable HttpConfig http,
    List<IndexConfig> indexes) {
  /** Reads a file, filling {@code ${NAME}} values from the environment. */
  public static Config read(Path file, Map<String, String> environment) {
    Section top =
        YamlFile.read(file, environment).section("postgres", "elasticsearch", "http", "indexes");
    List<IndexConfig> indexes = new ArrayList<>();
    Problems problems = new Problems();
    Optional<PostgresConfig> postgres =
        problems.attempt(() -> PostgresConfig.read(top.require("postgres"), environment));
    Optional<SearchConfig> search =
        problems.attempt(() -> SearchConfig.read(top.require("elasticsearch")));
    Optional<HttpConfig> http =
        top.get("http")
            .flatMap(value -> problems.attempt(() -> HttpConfig.read(value)))
            .flatMap(read -> read);
    problems.check(
        () ->
            top.require("indexes")
                .entries()
                .forEach(
                    (name, index) ->
                        problems.check(() -> indexes.add(IndexConfig.read(name, index)))));
    problems.throwIfAny();
    if (indexes.isEmpty()) {
      throw top.require("indexes")
          .problem(
              "\"indexes\" is empty. Indent an index under it: `pgbell init TABLE` prints one.");
    }
    return new Config(
        postgres.orElseThrow(), search.orElseThrow(), http.orElse(null), List.copyOf(indexes));
  }

  /** The database of a file that may be unfinished, empty or absent, else of the environment. */
  public static PostgresConfig readPostgres(Path file, Map<String, String> environment) {
    if (file.toFile().length() == 0) {
      return PostgresConfig.fromEnvironment(environment);
    }
    Section top =
        YamlFile.read(file, environment).section("postgres", "elasticsearch", "http", "indexes");
    return PostgresConfig.read(top.require("postgres"), environment);
  }

  public List<String> indexNames() {
    return Lists.map(indexes, IndexConfig::name);
  }

  public IndexConfig index(String name) {
    return indexes.stream()
        .filter(index -> index.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new InvalidInputException(
                    "The file has no index \""
                        + name
                        + "\". "
                        + Words.suggest(name, indexNames())));
  }
}
