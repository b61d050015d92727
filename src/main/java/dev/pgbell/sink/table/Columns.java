package dev.pgbell.sink.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pgbell.config.InvalidInputException;
import dev.pgbell.config.TableConfig;
import dev.pgbell.plan.Embed;
import dev.pgbell.plan.Field;
import dev.pgbell.plan.Plan;
import dev.pgbell.plan.ValueType;
import dev.pgbell.postgres.Sql;
import dev.pgbell.support.Json;
import dev.pgbell.support.Words;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.DecimalNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * The columns of a flat table, in order.
 *
 * @param types field name to SQL type
 * @param indexes the columns of each index
 * @param transformed whether documents may have other fields than these
 */
public record Columns(Map<String, String> types, List<List<String>> indexes, boolean transformed) {
  private static final int LONGEST_NAME = 63;

  public static Columns of(Plan plan, TableConfig table) {
    Map<String, String> types = new LinkedHashMap<>();
    add(plan.root().fields(), plan.root().embeds(), types);
    if (plan.indexedAt() != null) {
      types.put(plan.indexedAt(), "timestamptz");
    }
    boolean transformed = !plan.plugins().isEmpty();
    if (!transformed) {
      table.columns().keySet().forEach(name -> require(name, types));
    }
    types.putAll(table.columns());
    table.indexes().forEach(index -> index.forEach(name -> require(name, types)));
    for (String name : types.keySet()) {
      if (name.getBytes(UTF_8).length > LONGEST_NAME || Rows.OWN_COLUMNS.contains(name)) {
        throw new InvalidInputException(
            "\""
                + name
                + "\" cannot name a column. Give the field a name of up to "
                + LONGEST_NAME
                + " bytes, other than "
                + String.join(", ", Rows.OWN_COLUMNS)
                + ".");
      }
    }
    return new Columns(types, table.indexes(), transformed);
  }

  /** As in {@code CREATE TABLE}, each after a comma. */
  String declarations() {
    return each(name -> Sql.identifier(name) + " " + types.get(name));
  }

  /** Each after a comma. */
  String each(UnaryOperator<String> sql) {
    return types.keySet().stream()
        .map(name -> ", " + sql.apply(name))
        .collect(Collectors.joining());
  }

  /** A column has no way to be absent, and keeps a value but not how it was written. */
  JsonNode normalize(JsonNode document) {
    ObjectNode kept = Json.object();
    for (Map.Entry<String, JsonNode> field : document.properties()) {
      if (!field.getValue().isNull()) {
        kept.set(
            field.getKey(), normalize(field.getValue(), types.getOrDefault(field.getKey(), "")));
      }
    }
    return kept;
  }

  private static JsonNode normalize(JsonNode value, String type) {
    if (value instanceof ArrayNode items && type.endsWith("[]")) {
      ArrayNode kept = items.arrayNode();
      items.forEach(
          item -> kept.add(normalize(item, item.isArray() ? type : type.replace("[]", ""))));
      return kept;
    }
    if (value.isNull() || value.isContainer()) {
      return value;
    }
    String text = value.isNumber() ? value.decimalValue().toPlainString() : value.asString();
    try {
      return switch (type) {
        case "text" -> StringNode.valueOf(text);
        case "uuid" -> StringNode.valueOf(text.toLowerCase(Locale.ROOT));
        case "smallint", "integer", "bigint", "numeric" ->
            DecimalNode.valueOf(new BigDecimal(text));
        case "timestamptz" ->
            StringNode.valueOf(
                OffsetDateTime.parse(text)
                    .toInstant()
                    .plusNanos(500)
                    .truncatedTo(ChronoUnit.MICROS)
                    .toString());
        default -> value;
      };
    } catch (NumberFormatException | DateTimeException e) {
      return value;
    }
  }

  private static void require(String name, Map<String, String> types) {
    if (!types.containsKey(name)) {
      throw new InvalidInputException(
          "\"sink\" names \""
              + name
              + "\", which documents do not have. "
              + Words.suggest(name, types.keySet()));
    }
  }

  private static void add(List<Field> fields, List<Embed> embeds, Map<String, String> types) {
    fields.forEach(field -> types.put(field.name(), typeOf(field.type())));
    for (Embed embed : embeds) {
      boolean isPlain =
          switch (embed.shape()) {
            case FLATTENED, AGGREGATE -> true;
            case VALUE -> !embed.many();
            case OBJECT, NESTED -> false;
          };
      if (isPlain) {
        add(embed.fields(), embed.rows().embeds(), types);
      } else {
        types.put(embed.name(), "jsonb");
      }
    }
  }

  private static String typeOf(ValueType type) {
    return switch (type.kind()) {
      case BOOLEAN, SMALLINT, INTEGER, BIGINT, REAL, DATE, TIMESTAMP, TIMESTAMPTZ, INET, CIDR ->
          type.kind().name().toLowerCase(Locale.ROOT);
      case DOUBLE -> "numeric";
      case TEXT, PADDED_TEXT, BYTEA, TSVECTOR, OTHER -> "text";
      case JSON, RANGE, POINT, GEO_POINT, GEO_SHAPE -> "jsonb";
      case VECTOR -> "real[]";
      case ARRAY -> {
        ValueType element = requireNonNull(type.element());
        String inner = typeOf(element);
        yield inner.equals("jsonb") || inner.endsWith("[]") ? "jsonb" : inner + "[]";
      }
    };
  }
}
