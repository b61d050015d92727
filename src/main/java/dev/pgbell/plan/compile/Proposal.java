package dev.pgbell.plan.compile;

import static java.util.stream.Collectors.joining;

import dev.pgbell.config.Place;
import dev.pgbell.config.Text;
import dev.pgbell.plan.Column;
import dev.pgbell.plan.Join;
import dev.pgbell.plan.ValueType;
import dev.pgbell.plan.catalog.Catalog;
import dev.pgbell.plan.catalog.Relation;
import dev.pgbell.plan.catalog.Relation.Attribute;
import dev.pgbell.postgres.Session;
import dev.pgbell.support.Json;
import dev.pgbell.support.Lists;
import dev.pgbell.support.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Writes a first configuration from the catalogue, for a person to edit. */
public final class Proposal {
  private static final int MAX_DEPTH = 3;
  private static final int LIST_WIDTH = 80;
  private static final Pattern BOOKKEEPING =
      Pattern.compile(
          "(?i)last_?(update|modified)d?|(created|updated|modified|inserted)(_?(at|on))?");

  private static final String HEADER =
      """
      # Next: `pgbell preview INDEX` shows a document, `pgbell migrate` installs the triggers,
      # and `pgbell run` loads the index and keeps it current.
      postgres:
        url: ${DATABASE_URL:-}  # when empty, PGHOST and the other PG* variables apply
      elasticsearch:
        url: ${ELASTICSEARCH_URL:-http://localhost:9200}

      indexes:\
      """;

  private final Catalog catalog;
  private final Text asked;
  private final Set<String> indexNames;

  private Proposal(Catalog catalog, Text asked, Set<String> indexNames) {
    this.catalog = catalog;
    this.asked = asked;
    this.indexNames = indexNames;
  }

  public static String yaml(Session session, List<String> tables) {
    Catalog catalog = new Catalog(session);
    Set<String> indexNames = new HashSet<>();
    List<String> lines = new ArrayList<>(List.of(HEADER));
    tables.forEach(table ->
        lines.addAll(
            indent(
                new Proposal(catalog, new Text(table, Place.COMMAND_LINE), indexNames).index())));
    return String.join("\n", lines) + "\n";
  }

  private List<String> index() {
    Relation root = catalog.relation(asked);
    String name =
        root.table()
            .name()
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^a-z0-9]+", "_")
            .replaceAll("^_|_$", "")
            .replaceFirst("_(?=\\d{6}$)", "-"); // Otherwise it would pass for a generation's name.
    List<String> body = new ArrayList<>(List.of("table: " + scalar(catalog.spelling(root))));
    if (root.primaryKey().isEmpty()) {
      List<String> guess =
          root.uniqueKeys().isEmpty()
              ? List.of(root.attributes().getFirst().name())
              : root.uniqueKeys().getFirst();
      body.add(
          "key: " + list(guess) + "  # there is no primary key: check that this identifies a row");
    }
    if (root.isView()) {
      body.add("# A view needs \"watch\" for the tables behind it. `pgbell check` names them.");
    }
    List<Attribute> shown = root.attributes().stream().filter(Proposal::isShown).toList();
    body.addAll(columns(Lists.map(shown, Attribute::name)));
    root.attributes().stream()
        .filter(attribute -> !isShown(attribute) && !attribute.rowVersion())
        .forEach(left ->
            body.add("# Left out: " + Words.oneLine(left.name()) + ", which " + whyLeftOut(left)));
    Set<String> taken = new HashSet<>(Lists.map(shown, Attribute::name));
    List<String> embeds = new ArrayList<>(parents(root, List.of(root.oid()), taken));
    List<String> optional = new ArrayList<>();
    catalog
        .referrers(root)
        .forEach(oid -> referrer(root, catalog.relation(oid, asked), taken, embeds, optional));
    if (!optional.isEmpty()) {
      optional.add(
          0, "# Each of these may have many rows for one document. Keep those you will search.");
    }
    if (!embeds.isEmpty() || !optional.isEmpty()) {
      body.add(embeds.isEmpty() ? "# embed:" : "embed:");
      body.addAll(indent(Lists.concat(embeds, optional)));
    }
    return block(unique(name.isEmpty() ? "documents" : name, indexNames), body);
  }

  /** An embed for each foreign key that leaves the table. */
  private List<String> parents(Relation child, List<Long> path, Set<String> taken) {
    List<String> lines = new ArrayList<>();
    for (Relation.ForeignKey key : child.foreignKeys()) {
      if (path.size() > MAX_DEPTH
          || path.subList(0, path.size() - 1).contains(key.target())
          || (path.size() > 1 && key.target() == child.oid())) {
        continue;
      }
      Relation target = catalog.relation(key.target(), asked);
      String name =
          key.columns().size() == 1
              ? key.columns().getFirst().replaceFirst("(?<=.)(_id|Id|_ID)$", "")
              : target.table().name();
      if (child.find(name).isPresent() && taken.contains(name)) {
        name += "_" + (name.equals(target.table().name()) ? "details" : target.table().name());
      }
      List<String> body = new ArrayList<>(List.of("table: " + scalar(catalog.spelling(target))));
      if (child.joinsTo(target).size() + target.joinsTo(child).size() > 1) {
        body.add("join: " + join(key.columns(), key.targetColumns()));
      }
      body.addAll(
          contents(
              target,
              key.target() == child.oid() ? List.of() : Lists.concat(path, List.of(target.oid()))));
      lines.addAll(block(unique(name, taken), body));
    }
    return lines;
  }

  /** A table that points at the root: a link to a third table, a detail row, or a list. */
  private void referrer(
      Relation root,
      Relation other,
      Set<String> taken,
      List<String> embeds,
      List<String> optional) {
    List<Join> joins = other.joinsTo(root);
    Optional<Relation.ForeignKey> onward =
        other.foreignKeys().stream().filter(key -> key.target() != root.oid()).findFirst();
    boolean isLink =
        joins.size() == 1
            && other.foreignKeys().size() == 2
            && onward.isPresent()
            && other.uniqueOn(
                Lists.concat(joins.getFirst().parent(), other.columns(onward.get().columns())));
    if (isLink && !other.uniqueOn(joins.getFirst().parent())) {
      Relation target = catalog.relation(onward.get().target(), asked);
      if (root.joinsTo(other).isEmpty()
          && target.joinsTo(other).isEmpty()
          && target.oid() != other.oid()) {
        List<String> body =
            List.of(
                "table: " + scalar(catalog.spelling(target)),
                "through: " + scalar(catalog.spelling(other)));
        embeds.addAll(
            block(
                unique(plural(target.table().name()), taken),
                Lists.concat(body, contents(target, List.of()))));
        return;
      }
    }
    for (Join join : joins) {
      boolean single = other.uniqueOn(join.parent());
      List<String> body = new ArrayList<>(List.of("table: " + scalar(catalog.spelling(other))));
      if (joins.size() + root.joinsTo(other).size() > 1) {
        body.add("join: " + join(Column.names(join.child()), Column.names(join.parent())));
      }
      body.addAll(contents(other, List.of()));
      List<String> block =
          block(unique(single ? other.table().name() : plural(other.table().name()), taken), body);
      (single ? embeds : optional).addAll(single ? block : Lists.map(block, line -> "# " + line));
    }
  }

  /** What is worth searching in an embedded table. Its own parents follow if there is a path. */
  private List<String> contents(Relation relation, List<Long> path) {
    Set<String> keys = new HashSet<>();
    relation.foreignKeys().forEach(key -> keys.addAll(key.columns()));
    List<Attribute> own =
        relation.attributes().stream()
            .filter(attribute ->
                isShown(attribute)
                    && !keys.contains(attribute.name())
                    && !BOOKKEEPING.matcher(attribute.name()).matches())
            .toList();
    List<String> names = own.isEmpty() ? relation.primaryKey() : Lists.map(own, Attribute::name);
    List<String> described =
        own.stream()
            .filter(attribute -> !isSurrogate(attribute, relation))
            .map(Attribute::name)
            .toList();
    List<String> parents =
        path.isEmpty() ? List.of() : parents(relation, path, new HashSet<>(names));
    if (described.size() == 1 && parents.isEmpty()) {
      return List.of("value: " + scalar(described.getFirst()));
    }
    return Lists.concat(columns(names), parents.isEmpty() ? List.of() : block("embed", parents));
  }

  /** A date in a key, as partitioned tables have, still says something about the row. */
  private static boolean isSurrogate(Attribute attribute, Relation relation) {
    return relation.primaryKey().contains(attribute.name()) && !attribute.type().holdsTime();
  }

  private static String whyLeftOut(Attribute attribute) {
    if (Fields.looksSecret(attribute)) {
      return "looks like a secret";
    }
    return attribute.type().single().kind() == ValueType.Kind.BYTEA ? "is binary" : "is a tsvector";
  }

  /** The key {@code columns}, over as many lines as it needs. */
  private static List<String> columns(List<String> names) {
    String key = "columns: [";
    List<String> lines = new ArrayList<>();
    StringJoiner line = new StringJoiner(", ", key, "");
    for (String name : names) {
      if (line.length() > key.length() && line.length() + name.length() > LIST_WIDTH) {
        lines.add(line + ",");
        line = new StringJoiner(", ", " ".repeat(key.length()), "");
      }
      line.add(scalar(name));
    }
    lines.add(line + "]");
    return lines;
  }

  private static boolean isShown(Attribute attribute) {
    return !attribute.rowVersion()
        && !attribute.type().needsAsking()
        && !Fields.looksSecret(attribute);
  }

  private static String plural(String noun) {
    if (noun.matches(".*(ss|x|ch|sh)")) {
      return noun + "es";
    }
    return noun.endsWith("s") ? noun : noun.replaceFirst("(?<=[^aeiou])y$", "ie") + "s";
  }

  private static String unique(String wanted, Set<String> taken) {
    String name = wanted;
    for (int number = 2; !taken.add(name); number++) {
      name = wanted + "_" + number;
    }
    return name;
  }

  private static List<String> block(String key, List<String> body) {
    return Lists.concat(List.of(scalar(key) + ":"), indent(body));
  }

  private static List<String> indent(List<String> lines) {
    return Lists.map(lines, line -> "  " + line);
  }

  private static String join(List<String> parent, List<String> child) {
    return IntStream.range(0, parent.size())
        .mapToObj(i -> scalar(parent.get(i)) + ": " + scalar(child.get(i)))
        .collect(joining(", ", "{", "}"));
  }

  private static String list(List<String> names) {
    return names.stream().map(Proposal::scalar).collect(joining(", ", "[", "]"));
  }

  /** A JSON string is a YAML string too. */
  private static String scalar(String text) {
    return text.matches("(?!(?i)null$)[\\p{L}_][\\p{L}\\p{N}_.]*")
        ? text
        : Json.write(text.replace("${", "$${"));
  }
}
