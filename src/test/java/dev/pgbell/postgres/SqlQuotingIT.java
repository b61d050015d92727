package dev.pgbell.postgres;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Sandbox;
import dev.pgbell.testing.Session;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever text is quoted, PostgreSQL reads the same text back. */
class SqlQuotingIT {
  private static final List<String> PIECES =
      List.of(
          "'", "\"", "\\", "$", "$body$", "$body", "$body1$", "\n", "\r", " ", "--", "/*", ";", "?",
          "{", "}", ",", "%s", "NULL", "E", "é", "😀");

  @AutoClose final Sandbox sandbox = Sandbox.create();
  final Random random = new Random(1);

  @ParameterizedTest
  @ValueSource(strings = {"on", "off"})
  void quotedTextComesBackUnchanged(String standardConformingStrings) {
    Session session = sandbox.db().session();
    session.execute("SET standard_conforming_strings = " + standardConformingStrings);
    for (int round = 0; round < 500; round++) {
      String text = awkward(0);
      String name = awkward(1);
      List<String> values = List.of(text, name, awkward(0));

      String indented =
          Sql.finish(
              Sql.indent(Sql.lines("SELECT", Sql.literal(text) + " AS " + Sql.identifier(name))));
      assertThat(session.rows(indented)).containsExactly(Map.of(name, text));
      assertThat(session.text("SELECT " + Sql.body(text))).isEqualTo(text);
      assertThat(session.column("SELECT unnest(" + Sql.array(values) + "::text[])"))
          .isEqualTo(values);
      assertThat(session.text("SELECT " + Sql.snippet(Sql.literal(text) + " -- note") + " || '.'"))
          .isEqualTo(text + ".");
    }
  }

  private String awkward(int shortest) {
    return random
        .ints(shortest + random.nextInt(6), 0, PIECES.size())
        .mapToObj(PIECES::get)
        .collect(joining());
  }
}
