package dev.pgbell.sink.elasticsearch;

import dev.pgbell.support.Words;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** The {@code error} of a reply or of one of its items. A proxy's reply may have none. */
record ServerError(int status, JsonNode json) {
  private static final int LONGEST_REASON = 500;
  private static final Pattern STORED_VERSION = Pattern.compile("current version \\[(\\d{1,19})]");
  private static final Pattern IMMENSE_TERM =
      Pattern.compile("immense term in field=\"(.*?)(?:\\._value\\w*)?\"");
  private static final Pattern INDEXING_PRESSURE =
      Pattern.compile("coordinating_operation_bytes=(\\d{1,18}), max_coordinating\\w*=(\\d{1,18})");

  /** A 400 that would meet any document alike. */
  private static final Pattern NOT_THE_DOCUMENT =
      Pattern.compile(
          "^(pipeline with id \\[.*] (does not exist|could not be loaded)|no write index is defined)");

  /** What a pipeline throws at a document. It comes as a 500, though the server is well. */
  private static final Set<String> PROCESSOR_FAILURES =
      Set.of("fail_processor_exception", "class_cast_exception", "null_pointer_exception");

  String type() {
    return json.path("type").asString("");
  }

  boolean is(String type) {
    return type().equals(type);
  }

  boolean isMissingIndex() {
    return is("index_not_found_exception");
  }

  boolean isBlock() {
    return is("cluster_block_exception") || is("index_closed_exception");
  }

  /** A 429 counts when the request alone is more than the node ever admits. */
  boolean isTooLarge() {
    Matcher bytes = INDEXING_PRESSURE.matcher(reason());
    return status == 413
        || (status == 429
            && bytes.find()
            && Long.parseLong(bytes.group(1)) > Long.parseLong(bytes.group(2)));
  }

  boolean blamesDocument() {
    if (isBlock() || NOT_THE_DOCUMENT.matcher(reason()).find()) {
      return false;
    }
    boolean processorFailed =
        json.path("header").has("processor_type") || PROCESSOR_FAILURES.contains(type());
    return status == 400 || isTooLarge() || (status == 500 && processorFailed);
  }

  OptionalLong storedVersion() {
    Matcher version = STORED_VERSION.matcher(reason());
    return version.find()
        ? OptionalLong.of(Long.parseLong(version.group(1)))
        : OptionalLong.empty();
  }

  /** The reason, with its root cause where that adds something. */
  String explanation() {
    String reason = tidy(reason());
    String root = rootCause();
    return reason.contains(root) ? reason : reason + ": " + root;
  }

  /** Why a document was rejected, with the fix where the server's own words give none. */
  String rejection() {
    Matcher term = IMMENSE_TERM.matcher(reason());
    return term.find()
        ? "A value in \""
            + tidy(term.group(1))
            + "\" is longer than the 32,766 bytes that a term may have. Map the field as text or, if it is JSON, as {type: object, enabled: false}."
        : explanation();
  }

  String rootCause() {
    JsonNode cause = json.path("caused_by");
    return cause.hasNonNull("reason") ? new ServerError(status, cause).rootCause() : tidy(reason());
  }

  private String reason() {
    return json.isString() ? json.asString() : json.path("reason").asString(type());
  }

  private static String tidy(String text) {
    return Words.shorten(Words.oneLine(text).replaceFirst("[.; ]+$", ""), LONGEST_REASON);
  }
}
