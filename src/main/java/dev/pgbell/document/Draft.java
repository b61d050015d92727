package dev.pgbell.document;

import static java.util.Objects.requireNonNull;

import dev.pgbell.spi.Document;
import dev.pgbell.support.Json;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A row's document while it is parsed for transforms. */
final class Draft {
  private final Found row;
  private final @Nullable String versionField;
  private final Document document;
  private final @Nullable JsonNode version;
  private @Nullable String fault;

  Draft(Found row, @Nullable String versionField) {
    ObjectNode source = Json.object();
    try {
      source = (ObjectNode) Json.parse(requireNonNull(row.json()));
    } catch (JacksonException e) {
      fault = "It is nested too deeply for transforms. Leave out its deepest field.";
    }
    this.row = row;
    this.versionField = versionField;
    this.document = new Document(row.id(), source);
    this.version = versionField == null ? null : source.get(versionField);
  }

  Document document() {
    return document;
  }

  boolean isOpen() {
    return fault == null && !document.isDropped();
  }

  void threw(String plugin, Exception failure) {
    fault = "The transform \"" + plugin + "\" threw " + failure;
  }

  void passed(String plugin) {
    document
        .rejection()
        .ifPresent(reason -> fault = "The transform \"" + plugin + "\" rejected it: " + reason);
  }

  Found finish() {
    if (fault != null) {
      return row.faulty(fault);
    }
    if (document.isDropped()) {
      return row.with(null);
    }
    if (version != null) {
      document.source().set(versionField, version);
    }
    try {
      byte[] json = Json.MAPPER.writeValueAsBytes(document.source());
      return json.length <= DocumentReader.MAX_DOCUMENT_BYTES
          ? row.with(json)
          : row.tooLarge(json.length);
    } catch (JacksonException e) {
      return row.faulty("What the transforms made of it is not JSON: " + e.getOriginalMessage());
    }
  }
}
