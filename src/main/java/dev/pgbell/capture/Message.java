package dev.pgbell.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgbell.plan.Column;
import dev.pgbell.plan.IdFormat;
import dev.pgbell.support.Json;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.StringNode;

/**
 * What a message says has changed. With neither keys nor {@code everything}, it could not be read.
 *
 * @param everything whether the table was truncated
 */
record Message(List<List<String>> keys, boolean everything) {
  private static final Map<String, Pattern> FORMS =
      Map.of(
          "bigint",
          Pattern.compile("[+-]?\\d{1,19}"),
          "uuid",
          Pattern.compile("\\{?(\\p{XDigit}{4}-?){8}}?"));
  private static final ObjectReader JSON =
      Json.MAPPER.reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  /** The value is read only where the message's key does not give the row's. */
  static Message read(
      byte @Nullable [] key, byte @Nullable [] value, List<Column> columns, IdFormat ids) {
    Message named = read(decode(key), columns, ids);
    return named.isReadable() ? named : read(decode(value), columns, ids);
  }

  boolean isReadable() {
    return everything || !keys.isEmpty();
  }

  private static Message read(JsonNode whole, List<Column> columns, IdFormat ids) {
    JsonNode content = whole.has("schema") && whole.has("payload") ? whole.path("payload") : whole;
    if (content.has("op")
        && (content.has("source") || content.has("before") || content.has("after"))) {
      return new Message(
          Stream.of("before", "after")
              .flatMap(side -> keyOf(content.path(side), columns).stream())
              .distinct()
              .toList(),
          content.path("op").asString("").equals("t"));
    }
    Optional<List<String>> key =
        content.isObject()
            ? keyOf(content, columns)
            : text(content)
                .flatMap(id ->
                    ids.parse(id)
                        .or(() -> Optional.of(List.of(id)).filter(one -> columns.size() == 1)))
                .filter(values -> fits(values.getFirst(), columns.getFirst()));
    return new Message(key.stream().toList(), false);
  }

  /** A plain key may be something else, such as an event's own id. */
  private static boolean fits(String value, Column column) {
    Pattern form = FORMS.get(column.type());
    return form == null || form.matcher(value.strip()).matches();
  }

  private static Optional<List<String>> keyOf(JsonNode row, List<Column> columns) {
    List<String> key =
        columns.stream()
            .flatMap(column -> valueOf(row.path(column.name()), column).stream())
            .toList();
    return key.size() == columns.size() ? Optional.of(key) : Optional.empty();
  }

  /** Debezium writes a date as its days since 1970. */
  private static Optional<String> valueOf(JsonNode value, Column column) {
    return value.isInt() && column.type().equals("date")
        ? Optional.of(LocalDate.ofEpochDay(value.asInt()).toString())
        : text(value);
  }

  /** PostgreSQL's text cannot hold a zero byte. */
  private static Optional<String> text(JsonNode value) {
    return Optional.of(value)
        .filter(node -> node.isValueNode() && !node.isNull())
        .map(JsonNode::asString)
        .filter(text -> !text.isEmpty() && text.indexOf('\0') < 0);
  }

  /** What does not parse as a JSON object or string is a plain key, if it is text at all. */
  private static JsonNode decode(byte @Nullable [] bytes) {
    if (bytes == null) {
      return MissingNode.getInstance();
    }
    String text;
    try {
      text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException binary) {
      return MissingNode.getInstance();
    }
    try {
      return text.stripLeading().startsWith("{") || text.startsWith("\"")
          ? JSON.readTree(text)
          : StringNode.valueOf(text);
    } catch (JacksonException | NumberFormatException notJson) {
      return StringNode.valueOf(text);
    }
  }
}
