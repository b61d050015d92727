package dev.pgbell.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Json;
import dev.pgbell.testing.Processes;
import dev.pgbell.testing.Program;
import dev.pgbell.testing.Scratch;
import dev.pgbell.testing.Waiting;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Headless Chromium, driven over the WebDriver protocol. */
final class Browser implements AutoCloseable {
  private final Process driver;
  private final Endpoints webDriver = new Endpoints();
  private final String session;

  Browser(Path folder) throws IOException {
    Path chromium = Program.named("chromium").path();
    driver =
        new ProcessBuilder(
                Program.named("chromedriver").path().toString(), "--port=" + webDriver.port())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("chromedriver.log").toFile())
            .start();
    Scratch.closeAtExit(this);
    Waiting.await().ignoreExceptions().until(() -> webDriver.get("/status").statusCode() == 200);
    List<String> flags =
        new ArrayList<>(
            List.of(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--disable-dev-shm-usage",
                "--hide-scrollbars",
                "--user-data-dir=" + folder.resolve("chromium")));
    if (System.getProperty("user.name").equals("root")) {
      flags.add("--no-sandbox"); // Chromium does not start as root with its sandbox.
    }
    Map<String, Object> wanted =
        Map.of(
            "goog:chromeOptions", Map.of("binary", chromium.toString(), "args", flags),
            "goog:loggingPrefs", Map.of("browser", "WARNING"));
    session =
        "/session/"
            + post("/session", Map.of("capabilities", Map.of("alwaysMatch", wanted)))
                .path("sessionId")
                .asString();
  }

  void open(URI page) {
    post(session + "/url", Map.of("url", page.toString()));
  }

  JsonNode evaluate(String expression) {
    return post(
        session + "/execute/sync", Map.of("script", "return " + expression, "args", List.of()));
  }

  /** The visible text of the first element that matches. */
  String text(String selector) {
    return evaluate("document.querySelector('" + selector + "')?.innerText ?? ''").asString();
  }

  /** Script errors, failed requests and refusals by the content policy, since the last call. */
  List<String> complaints() {
    return post(session + "/se/log", Map.of("type", "browser")).findValuesAsString("message");
  }

  void emulate(int width, String colourScheme) {
    devTools(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", 800, "deviceScaleFactor", 1, "mobile", false));
    devTools(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", colourScheme))));
  }

  /** The whole page as a PNG. */
  byte[] screenshot() {
    JsonNode area =
        evaluate("{x: 0, y: 0, scale: 1, width: innerWidth, height: document.body.scrollHeight}");
    return Base64.getDecoder()
        .decode(
            devTools("Page.captureScreenshot", Map.of("captureBeyondViewport", true, "clip", area))
                .path("data")
                .asString());
  }

  private JsonNode devTools(String command, Map<String, Object> parameters) {
    return post(session + "/goog/cdp/execute", Map.of("cmd", command, "params", parameters));
  }

  private JsonNode post(String path, Map<String, Object> body) {
    HttpResponse<String> reply = webDriver.send("POST", path, Json.write(body));
    assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
    return Json.json(reply.body()).path("value");
  }

  @Override
  public void close() {
    Processes.killFamily(driver.toHandle());
  }
}
