package dev.pgbell.sink;

import static dev.pgbell.testing.Json.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgbell.spi.Address;
import dev.pgbell.spi.Destination;
import dev.pgbell.spi.Layout;
import dev.pgbell.spi.Outcome;
import dev.pgbell.spi.SinkException;
import dev.pgbell.spi.Write;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import tools.jackson.databind.node.ObjectNode;

/** The writes, layouts and assertions that tests of sinks share. */
public final class Samples {
  public static final String OWNER = "our-database";
  public static final Destination FIRST = new Destination("items", 1, OWNER, null);
  public static final Destination SECOND = new Destination("items", 2, OWNER, null);
  public static final Layout LAYOUT =
      layout("{'properties': {'name': {'type': 'keyword'}, 'price': {'type': 'double'}}}", "{}");

  private Samples() {}

  /** JSON written with single quotes. */
  public static ObjectNode object(String text) {
    return (ObjectNode) json(text.replace('\'', '"'));
  }

  public static Layout layout(String mappings, String settings) {
    return new Layout(object(mappings), object(settings));
  }

  public static Address at(String id) {
    return new Address(id, null);
  }

  public static Write put(String id, long version) {
    return put(id, version, "{\"name\": \"bell\"}");
  }

  public static Write put(String id, long version, String document) {
    return new Write(at(id), version, document.getBytes(UTF_8));
  }

  public static Write delete(String id, long version) {
    return Write.delete(at(id), version);
  }

  public static String reason(Outcome rejected) {
    assertThat(rejected).isInstanceOf(Outcome.Rejected.class);
    return ((Outcome.Rejected) rejected).reason();
  }

  /** Returns the last call's message. */
  public static String assertFails(SinkException.Kind kind, ThrowingCallable... calls) {
    String message = "";
    for (ThrowingCallable call : calls) {
      message =
          assertThatThrownBy(call)
              .isInstanceOfSatisfying(
                  SinkException.class, e -> assertThat(e.kind()).as(e.getMessage()).isEqualTo(kind))
              .actual()
              .getMessage();
    }
    return message;
  }
}
