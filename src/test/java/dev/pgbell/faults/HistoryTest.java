package dev.pgbell.faults;

import static dev.pgbell.testing.Json.json;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoryTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          true  | {'life':'a','step':1}; {'life':'a','step':1}; ; {'life':'a','step':3}; {'life':'b','step':0}
          false | {'life':'a','step':2}; {'life':'a','step':1}
          false | {'life':'a','step':2}; ; {'life':'a','step':2}
          false | {'life':'a','step':2}; {'life':'b','step':0}; {'life':'a','step':2}
          false | {'life':'a','step':1,'brand':{'id':1,'step':5}}; {'life':'a','step':1,'brand':{'id':1,'step':4}}
          false | {'life':'a','step':1,'variants':[{'id':1,'step':5}]}; {'life':'a','step':2,'variants':[{'id':1,'step':4}]}
          """)
  void onlyStatesThatNeverGoBackPass(boolean passes, String states) {
    History history = new History();
    assertThat(
            Stream.of(states.split(";", -1))
                .allMatch(state -> history.advancesTo(json(state.replace('\'', '"')))))
        .isEqualTo(passes);
  }
}
