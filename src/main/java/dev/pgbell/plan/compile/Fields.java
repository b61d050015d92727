package dev.pgbell.plan.compile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.pgbell.config.InvalidInputException;
import dev.pgbell.config.Problems;
import dev.pgbell.config.RowsConfig;
import dev.pgbell.config.Text;
import dev.pgbell.plan.Embed;
import dev.pgbell.plan.Field;
import dev.pgbell.plan.ValueType;
import dev.pgbell.plan.catalog.Relation;
import dev.pgbell.plan.catalog.Relation.Attribute;
import dev.pgbell.support.Lists;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Chooses the fields that a table gives, and checks their names. */
final class Fields {
  /** PostgreSQL cuts longer names short, and a field is rendered as a column of that name. */
  private static final int MAX_NAME_BYTES = 63;

  private static final Pattern SECRET =
      Pattern.compile(
          "(^|_)(pass(word|wd|phrase|code)s?|pwd|pw|secrets?|token|credentials?|salt|t?otp|ssn|cvv|cvc"
              + "|(api|private|secret|access|signing|encryption)_?keys?|(credit_?)?card_?number|(recovery|backup)_?codes?)(_|$)|password|(secret|token)$");

  private Fields() {}

  static boolean looksSecret(Attribute attribute) {
    String words =
        attribute
            .name()
            .replaceAll("([a-z0-9])([A-Z])", "$1_$2")
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^a-z]+", "_");
    // A flag or a date cannot hold the secret that it is about.
    return SECRET.matcher(words).find()
        && attribute.type().kind() != ValueType.Kind.BOOLEAN
        && !attribute.type().holdsTime();
  }

  static List<Field> of(RowsConfig config, Scope scope, Problems problems) {
    Relation relation = scope.own();
    List<Field> fields =
        new ArrayList<>(
            config.columns() == null
                ? everyColumn(config, relation, problems)
                : listed(config.columns(), relation, problems));
    config
        .fields()
        .forEach((name, sql) ->
            problems.check(() ->
                fields.add(new Field(name.value(), null, sql.value(), scope.expression(sql)))));
    return fields;
  }

  static List<Field> listed(Map<Text, Text> columns, Relation relation, Problems problems) {
    List<Field> fields = new ArrayList<>();
    columns.forEach((name, column) ->
        problems.check(() -> fields.add(relation.attribute(column).as(name.value()))));
    return fields;
  }

  private static List<Field> everyColumn(RowsConfig config, Relation relation, Problems problems) {
    List<Attribute> chosen = new ArrayList<>(relation.attributes());
    chosen.removeIf(attribute -> attribute.rowVersion() || attribute.type().needsAsking());
    config.exclude().forEach(name -> problems.check(() -> chosen.remove(relation.attribute(name))));
    String secrets =
        chosen.stream().filter(Fields::looksSecret).map(Attribute::name).collect(joining(", "));
    if (!secrets.isEmpty()) {
      problems.add(
          config
              .table()
              .problem(
                  relation.table()
                      + " has what looks like a secret: "
                      + secrets
                      + ". Add \"exclude: ["
                      + secrets
                      + "]\", or list the columns you want under \"columns\"."));
    }
    return Lists.map(chosen, attribute -> attribute.as(attribute.name()));
  }

  /** The names in an object, with those that flattened embeds lift into it. */
  static List<String> names(List<Field> fields, List<Embed> embeds) {
    List<String> names = new ArrayList<>(Lists.map(fields, Field::name));
    for (Embed embed : embeds) {
      names.addAll(
          embed.shape() == Embed.Shape.FLATTENED
              ? names(embed.fields(), embed.rows().embeds())
              : List.of(embed.name()));
    }
    return names;
  }

  static void checkNames(List<String> names, Text blame) {
    Set<String> seen = new HashSet<>();
    for (String name : names) {
      if (!seen.add(name)) {
        throw misnamed(name, "occurs twice in one object", blame);
      }
      if (name.getBytes(UTF_8).length > MAX_NAME_BYTES) {
        throw misnamed(name, "has a name longer than " + MAX_NAME_BYTES + " bytes", blame);
      }
      if (Stream.of(name.split("\\.", -1)).anyMatch(String::isBlank)
          || names.stream().anyMatch(other -> name.startsWith(other + "."))) {
        throw misnamed(
            name,
            "cannot be mapped, because Elasticsearch reads a dot as a step into an object",
            blame);
      }
    }
  }

  static InvalidInputException misnamed(String name, String why, Text blame) {
    return blame.problem(
        "The field \""
            + name
            + "\" "
            + why
            + ". Leave it out, or rename it: \"columns: [{new_name: column}]\".");
  }
}
