package dev.pgbell.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgbell.support.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.core.JacksonException;

/** Each file is a row of {@code pgbell.definition}, as users' databases hold them. */
class StoredPlanTest {
  private static final long FLAT_TABLE = 711204498650272L;
  private static final long JOINED_INDEX = 2087619831691928L;

  @ParameterizedTest
  @ValueSource(longs = {FLAT_TABLE, JOINED_INDEX})
  void aStoredPlanOpensWholeAndKeepsItsId(long id) throws IOException {
    Plan plan = Json.parse(stored(id), Plan.class);

    assertThat(Json.write(plan)).isEqualTo(stored(id));
    assertThat(plan.id()).isEqualTo(id);
  }

  @ParameterizedTest
  @ValueSource(strings = {"\"index\":", "\"embeds\":"})
  void aPlanWithAFieldOfALaterReleaseIsRefused(String place) throws IOException {
    String later = stored(FLAT_TABLE).replace(place, "\"later\":1," + place);

    assertThatThrownBy(() -> Json.parse(later, Plan.class)).isInstanceOf(JacksonException.class);
  }

  private static String stored(long id) throws IOException {
    return Files.readString(Path.of("src/test/resources/plans", id + ".json")).strip();
  }
}
