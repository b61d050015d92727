package dev.pgbell.capture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.config.Place;
import dev.pgbell.config.Text;
import dev.pgbell.plan.Column;
import dev.pgbell.plan.IdFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MessageTest {
  private static final List<Column> ID = List.of(new Column("id", "bigint"));
  private static final List<Column> SHOP_AND_DAY =
      List.of(new Column("shop", "text"), new Column("day", "date"));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          7                                    | {"id": 8}                                                      | [[7]]
          "7"                                  |                                                                | [[7]]
          {"id": 9007199254740993}             |                                                                | [[9007199254740993]]
          {"schema": {}, "payload": {"id": 7}} |                                                                | [[7]]
          {"schema": {}, "payload": 7}         |                                                                | [[7]]
                                               | 7                                                              | [[7]]
          event-1                              | {"id": 7}                                                      | [[7]]
          {"tenant": 1}                        | {"id": 7, "op": "rename"}                                      | [[7]]
                                               | {"op": "u", "before": {"id": 7}, "after": {"id": 8}}           | [[7], [8]]
                                               | {"schema": {}, "payload": {"op": "d", "before": {"id": 7}}}    | [[7]]
          {"id": null}                         | {"id": [7]}                                                    | []
          "\\u0000"                            | ``                                                             | []
                                               |                                                                | []
          """)
  void theKeyIsReadFirstAndThenTheValue(String key, String value, String expected) {
    assertThat(Message.read(bytes(key), bytes(value), ID, IdFormat.plain(1)).keys())
        .hasToString(expected);
  }

  @Test
  void aPlainKeyIsAnIdOrTheValueOfTheOnlyKeyColumn() {
    IdFormat template = IdFormat.template(new Text("item-{id}", Place.COMMAND_LINE), List.of("id"));
    assertThat(Message.read(bytes("item-7"), null, ID, template).keys())
        .containsExactly(List.of("7"));
    assertThat(Message.read(bytes("7"), null, ID, template).keys()).containsExactly(List.of("7"));
    assertThat(Message.read(bytes("north"), null, SHOP_AND_DAY, IdFormat.plain(2)).isReadable())
        .isFalse();
  }

  @Test
  void aCompositeKeyComesFromAnIdOrFromDebezium() {
    for (String key : List.of("a\\:b:1970-01-11", "{\"day\": 10, \"shop\": \"a:b\"}")) {
      assertThat(Message.read(bytes(key), null, SHOP_AND_DAY, IdFormat.plain(2)).keys())
          .containsExactly(List.of("a:b", "1970-01-11"));
    }
  }

  @Test
  void binaryIsUnreadable() {
    assertThat(
            Message.read(new byte[] {0, 0, 0, 7}, new byte[] {-1, -2}, ID, IdFormat.plain(1))
                .isReadable())
        .isFalse();
  }

  private static byte[] bytes(String text) {
    return text == null ? null : text.getBytes(UTF_8);
  }
}
