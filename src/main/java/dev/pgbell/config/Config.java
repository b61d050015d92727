package dev.pgbell.config;

import dev.pgbell.support.Lists;
import dev.pgbell.support.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A whole configuration file. */
public record Config(
    PostgresConfig postgres, SearchConfig elasticsearch, List<IndexConfig> indexes) {
  /** Reads a file, filling {@code ${NAME}} values from the environment. */
  public static Config read(Path file, Map<String, String> environment) {
    Section top = YamlFile.read(file, environment).section("postgres", "elasticsearch", "indexes");
    List<IndexConfig> indexes = new ArrayList<>();
    Problems problems = new Problems();
    top.require("indexes")
        .entries()
        .forEach((name, index) -> problems.check(() -> indexes.add(IndexConfig.read(name, index))));
    problems.throwIfAny();
    return new Config(
        PostgresConfig.read(top.require("postgres"), environment),
        SearchConfig.read(top.require("elasticsearch")),
        List.copyOf(indexes));
  }

  /** The database of a file that may be unfinished, empty or absent, else of the environment. */
  public static PostgresConfig readPostgres(Path file, Map<String, String> environment) {
    if (file.toFile().length() == 0) {
      return PostgresConfig.fromEnvironment(environment);
    }
    Section top = YamlFile.read(file, environment).section("postgres", "elasticsearch", "indexes");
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
