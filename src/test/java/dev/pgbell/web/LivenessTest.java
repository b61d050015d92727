package dev.pgbell.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.config.HttpConfig;
import dev.pgbell.support.Threads;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Not an IT, because a thread's death counts against every gateway in the JVM. */
class LivenessTest {
  final Endpoints http = new Endpoints();

  @AutoClose
  final StatusServer server =
      new StatusServer(new HttpConfig("127.0.0.1", http.port(), Duration.ofMinutes(1)));

  @Test
  void aGatewayThatIsStartingIsAliveAndOneThatLostAThreadIsNot() {
    http.awaitHealth(503, "The gateway is starting");
    assertThat(http.get("/live").statusCode()).isEqualTo(200);

    ExecutorService doomed = Threads.pool("doomed", 1);
    doomed.execute(() -> {
      throw new LinkageError("as when the JAR is replaced under a running JVM");
    });
    doomed.shutdown();

    http.awaitHealth(503, "Restart it.");
    assertThat(http.get("/live").statusCode()).isEqualTo(503);
  }
}
