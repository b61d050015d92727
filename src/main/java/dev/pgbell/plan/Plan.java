package dev.pgbell.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgbell.config.SinkConfig;
import dev.pgbell.config.Step;
import dev.pgbell.support.Digests;
import dev.pgbell.support.Json;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Everything that decides what an index holds.
 *
 * @param versionColumn the row-version column, or null where the snapshot position is the version
 * @param sources every table whose changes reach the documents; a reference names one by position
 * @param searchPath where names in SQL snippets are looked up; empty when there are no snippets
 * @param unsteady whether documents can change with no write, as when SQL reads the clock
 * @param sink null for Elasticsearch
 * @param mappings the user's, which are laid over the inferred ones
 */
public record Plan(
    String index,
    Rows root,
    List<Column> key,
    IdFormat idFormat,
    @Nullable Column routing,
    @Nullable String versionColumn,
    @Nullable String pipeline,
    @Nullable String indexedAt,
    List<Source> sources,
    List<Routine> routines,
    List<String> searchPath,
    boolean unsteady,
    List<Step> plugins,
    @Nullable SinkConfig sink,
    ObjectNode mappings,
    ObjectNode settings) {

  /** The same for the same definition in any database, so that a written migration can name it. */
  public long id() {
    ObjectNode json = Json.MAPPER.valueToTree(this);
    json.remove(
        "searchPath"); // It differs by role, and the migrating role's is the one that counts.
    byte[] hash = Digests.sha256().digest(json.toString().getBytes(UTF_8));
    return ByteBuffer.wrap(hash).getLong() >>> 12; // Small enough for any JSON reader.
  }

  /** For reading before {@code migrate} has added the row-version column. */
  public Plan withoutVersionColumn() {
    List<Field> fields =
        root.fields().stream().filter(field -> !field.name().equals(versionColumn)).toList();
    return new Plan(
        index,
        new Rows(root.table(), fields, root.where(), root.embeds()),
        key,
        idFormat,
        routing,
        null,
        pipeline,
        indexedAt,
        sources,
        routines,
        searchPath,
        unsteady,
        plugins,
        sink,
        mappings,
        settings);
  }

  public boolean readsPartitions() {
    return sources.stream().anyMatch(source -> source.table().kind() == Table.Kind.PARTITIONED);
  }

  /** Every table and view that it names. */
  public List<Table> tables() {
    return Stream.concat(
            Stream.concat(tablesOf(root), sources.stream().map(Source::table)),
            sources.stream().flatMap(source -> source.hops().stream()).map(Source.Hop::child))
        .distinct()
        .toList();
  }

  private static Stream<Table> tablesOf(Rows rows) {
    return Stream.concat(
        Stream.of(rows.table()),
        rows.embeds().stream()
            .flatMap(embed ->
                Stream.concat(
                    Stream.ofNullable(embed.link()).map(Embed.Link::table),
                    tablesOf(embed.rows()))));
  }
}
