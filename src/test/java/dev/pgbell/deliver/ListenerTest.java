package dev.pgbell.deliver;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class ListenerTest {
  @Test
  void anUncheckedFailureOfTheDriverCountsAsALostConnection() {
    Connection failing =
        (Connection)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Connection.class},
                (proxy, method, arguments) -> {
                  throw new IllegalStateException("refCnt: 0");
                });

    try (Listener listener = new Listener(failing) {}) {
      assertThatThrownBy(() -> listener.ask("SELECT true")).isInstanceOf(SQLException.class);
      assertThatThrownBy(() -> Listener.execute(failing, Listener.LISTEN))
          .isInstanceOf(SQLException.class);
    }
  }
}
