package dev.pgbell.plan;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgbell.config.InvalidInputException;
import dev.pgbell.config.Place;
import dev.pgbell.config.Text;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IdFormatTest {
  private static final List<String> KEY = List.of("a", "b", "c");

  private final Random random = new Random(1);

  @ParameterizedTest
  @ValueSource(
      strings = {"{a}:{b}:{c}", "item-{c}-{a}::{b}!", "\\{a}:\\{b}x{c}\\", "é{b}-😀{c} {a}"})
  void everyKeyComesBackFromItsIdAndNoOtherIdGivesIt(String template) {
    IdFormat format = template(template);
    for (int round = 0; round < 5000; round++) {
      List<String> key = List.of(awkward(), awkward(), awkward());
      assertThat(format.parse(format.format(key))).contains(key);

      String damaged =
          new StringBuilder(format.format(key)).insert(random.nextInt(3), awkward()).toString();
      format
          .parse(damaged)
          .ifPresent(parsed -> assertThat(format.format(parsed)).isEqualTo(damaged));
    }
  }

  @Test
  void ordinaryKeysReadAsUsersExpect() {
    assertThat(IdFormat.plain(1).format(List.of("a:b\\c"))).isEqualTo("a:b\\c");
    assertThat(IdFormat.plain(2).format(List.of("7", "eu"))).isEqualTo("7:eu");
    assertThat(IdFormat.plain(2).format(List.of("a:b", "c"))).isEqualTo("a\\:b:c");
    assertThat(IdFormat.plain(2).parse("7")).isEmpty();
    assertThat(template("item-{a}-{b}-{c}").parse("other-1-2-3")).isEmpty();
    assertThat(template("item-{a}-{b}-{c}").parse("")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"{a}:{b}", "{a}:{b}:{b}", "{a}:{b}:{c}:{d}", "{a}{b}:{c}", "{a}\\{b}:{c}"})
  void aTemplateUnderWhichKeysCouldCollideIsRefused(String template) {
    assertThatThrownBy(() -> template(template)).isInstanceOf(InvalidInputException.class);
  }

  private static IdFormat template(String template) {
    return IdFormat.template(new Text(template, Place.COMMAND_LINE), KEY);
  }

  private String awkward() {
    List<String> pieces = List.of(":", "\\", "-", "!", " ", "x", "😀");
    return random
        .ints(random.nextInt(4), 0, pieces.size())
        .mapToObj(pieces::get)
        .collect(joining());
  }
}
