package dev.pgbell.sink.elasticsearch;

import static dev.pgbell.sink.Samples.layout;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.spi.Layout;
import org.junit.jupiter.api.Test;

class DialectTest {
  @Test
  void aVectorOfKnownLengthUsesTheKnnPluginWhereThereIsOne() {
    Layout layout =
        layout(
            "{'properties': {'sized': {'type': 'dense_vector', 'dims': 3}, 'open': {'type': 'dense_vector'}}}",
            "{}");

    Dialect.toOpenSearch(layout, "2.19.6", true);

    assertThat(layout)
        .isEqualTo(
            layout(
                "{'properties': {'sized': {'type': 'knn_vector', 'dimension': 3}, 'open': {'type': 'float'}}}",
                "{'index.knn': true}"));
  }
}
