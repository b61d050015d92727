package dev.pgbell.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.debezium.embedded.Connect;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * The peer's own process: Debezium's embedded engine with a bulk writer. Records skip Debezium's
 * JSON converter, three requests are in flight, and the log position is the external version.
 * Arguments: the engine's properties file, and the URL of an index that has refresh turned off.
 */
public final class DebeziumPeer {
  static final String LOADED = "loaded";
  private static final int THREADS = 3;
  private static final int FEWEST_TO_SHARE = 200;
  private static final JsonFactory JSON = new JsonFactory();

  private final String index;
  private final ExecutorService senders = Executors.newFixedThreadPool(THREADS);

  private DebeziumPeer(String index) {
    this.index = index;
  }

  public static void main(String[] args) throws IOException {
    Properties properties = new Properties();
    try (InputStream file = Files.newInputStream(Path.of(args[0]))) {
      properties.load(file);
    }
    DebeziumPeer peer = new DebeziumPeer(args[1]);
    DebeziumEngine.create(Connect.class)
        .using(properties)
        .using((success, message, failure) -> fail(message, failure))
        .notifying(peer::write)
        .build()
        .run();
  }

  private static void fail(String message, Throwable failure) {
    System.err.println(message + " " + failure);
    Runtime.getRuntime().halt(1);
  }

  private void write(
      List<ChangeEvent<SourceRecord, SourceRecord>> events,
      DebeziumEngine.RecordCommitter<ChangeEvent<SourceRecord, SourceRecord>> committer)
      throws InterruptedException {
    List<Struct> changes = events.stream().map(event -> (Struct) event.value().value()).toList();
    if (changes.isEmpty()) {
      return;
    }
    if (changes.size() < FEWEST_TO_SHARE) {
      bulk(changes);
    } else {
      IntStream.range(0, THREADS)
          .mapToObj(i ->
              changes.subList(changes.size() * i / THREADS, changes.size() * (i + 1) / THREADS))
          .map(share -> CompletableFuture.runAsync(() -> bulk(share), senders))
          .toList()
          .forEach(CompletableFuture::join);
    }
    committer.markProcessed(events.getLast());
    committer.markBatchFinished();
    if (changes.stream()
        .anyMatch(change -> "last".equals(change.getStruct("source").get("snapshot")))) {
      send("PUT", "/_settings", "{\"refresh_interval\": null}".getBytes(UTF_8));
      send("POST", "/_refresh", new byte[0]);
      System.out.println(LOADED);
    }
  }

  private void bulk(List<Struct> changes) {
    ByteArrayOutputStream body = new ByteArrayOutputStream(changes.size() * 512);
    try (JsonGenerator json = JSON.createGenerator(body).setRootValueSeparator(null)) {
      for (Struct change : changes) {
        Struct row = change.getStruct("after");
        json.writeRaw(
            (row == null ? "{\"delete\"" : "{\"index\"")
                + ":{\"_id\":\""
                + (row == null ? change.getStruct("before") : row).get("id")
                + "\",\"version_type\":\"external_gte\",\"version\":"
                + change.getStruct("source").get("lsn")
                + "}}\n");
        if (row != null) {
          writeRow(row, json);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    // A conflict only means that a later change to the row has overtaken this one.
    String errors = send("POST", "/_bulk?filter_path=items.*.error.type", body.toByteArray());
    if (errors.replace("\"type\":\"version_conflict_engine_exception\"", "").contains("\"type\"")) {
      throw new IllegalStateException(errors);
    }
  }

  private static void writeRow(Struct row, JsonGenerator json) throws IOException {
    json.writeStartObject();
    for (Field field : row.schema().fields()) {
      json.writeObjectField(field.name(), row.get(field));
    }
    json.writeEndObject();
    json.writeRaw('\n');
  }

  private String send(String method, String path, byte[] body) {
    try {
      HttpURLConnection request =
          (HttpURLConnection) URI.create(index + path).toURL().openConnection();
      request.setRequestMethod(method);
      request.setRequestProperty("Content-Type", "application/json");
      request.setDoOutput(true);
      request.getOutputStream().write(body);
      try (InputStream reply = request.getInputStream()) {
        return new String(reply.readAllBytes(), UTF_8);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
