package dev.pgbell.sink.elasticsearch;

import static dev.pgbell.spi.SinkException.Kind.REFUSED;
import static dev.pgbell.spi.SinkException.Kind.UNANSWERED;
import static dev.pgbell.spi.SinkException.Kind.UNAVAILABLE;

import dev.pgbell.config.SearchConfig;
import dev.pgbell.spi.SinkException;
import dev.pgbell.support.Network;
import dev.pgbell.support.Words;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Turns what went wrong into a {@link SinkException}. A failure that may pass leaves out the
 * server's own words, whose figures differ at each try and would be logged each time.
 */
final class Failures {
  private Failures() {}

  static SinkException of(ServerError error) {
    int status = error.status();
    String answered =
        "Elasticsearch answered "
            + status
            + (error.type().isEmpty() ? "" : " (" + Words.oneLine(error.type()) + ")");
    if (error.isBlock()) {
      return unavailable(
          "Elasticsearch is blocked: "
              + error.explanation()
              + ". Free disk space, lift the block or open the index.");
    }
    if (error.isMissingIndex()) {
      return missing(Words.oneLine(error.json().path("index").asString()));
    }
    if (status == 502 || status == 504) {
      return new SinkException(
          UNANSWERED,
          "A proxy got no answer from Elasticsearch (" + status + "). Check the cluster behind it.",
          null);
    }
    if (status == 429) {
      return unavailable(answered + ": it is overloaded. If this lasts, give it more capacity.");
    }
    if (status >= 500 || status == 408 || error.is("search_phase_execution_exception")) {
      return unavailable(answered + ". If this lasts, check the cluster's health and its log.");
    }
    if (status == 401) {
      return refused(
          "Elasticsearch did not accept the credentials (401). Check user and password, api_key or aws under \"elasticsearch\".");
    }
    String said = error.explanation().isEmpty() ? answered : answered + ": " + error.explanation();
    if (status == 403 && error.type().isEmpty()) {
      return refused(
          said + ". Check the credentials, and the access policy in front of the cluster.");
    }
    if (status == 403) {
      return refused(
          said
              + ". Grant pgbell \"monitor\" on the cluster, and \"manage\", \"read\" and \"write\" on its indices.");
    }
    return refused(
        said
            + (error.type().isEmpty()
                ? ". Check that the URL leads straight to the cluster."
                : ". Check the index's mappings, settings and pipeline."));
  }

  /** A request that got no reply. Only an {@code UNANSWERED} one can have reached the cluster. */
  static SinkException of(Throwable failure, SearchConfig cluster) {
    String at = "Elasticsearch at " + cluster;
    if (failure instanceof SSLPeerUnverifiedException) {
      return new SinkException(
          REFUSED,
          "The certificate of " + at + " is for another host. Use a name that it lists.",
          failure);
    }
    if (failure instanceof SSLException && failure.getCause() instanceof CertificateException) {
      return new SinkException(
          REFUSED,
          "The certificate of "
              + at
              + " is not trusted, or has expired. Name its authority's certificate in ca_file.",
          failure);
    }
    String reason = failure instanceof IOException io ? Network.reasonOf(io) : failure.toString();
    if (failure instanceof SSLException && reason.contains("plaintext")) {
      return new SinkException(
          REFUSED, at + " does not speak TLS. Check the port, or use http://.", failure);
    }
    if (failure instanceof ConnectException
        || failure instanceof SSLHandshakeException
        || failure instanceof UnknownHostException
        || failure instanceof NoRouteToHostException) {
      return new SinkException(
          UNAVAILABLE,
          "Cannot connect to " + at + ": " + reason + ". Check the URL, and that it is running.",
          failure);
    }
    boolean late = failure instanceof SocketTimeoutException || failure instanceof TimeoutException;
    return new SinkException(
        UNANSWERED,
        late
            ? at + " did not answer in time. Check its load and the network."
            : "The connection to "
                + at
                + " broke before the answer. Check the network, and whether it expects https://.",
        failure);
  }

  static SinkException interrupted(InterruptedException cause) {
    return new SinkException(UNANSWERED, "Interrupted while waiting for Elasticsearch.", cause);
  }

  static SinkException notASearchServer(@Nullable Throwable cause) {
    return new SinkException(
        REFUSED,
        "The answer is not one that Elasticsearch or OpenSearch gives. Check the URL.",
        cause);
  }

  static SinkException missing(String index) {
    return unavailable(
        "Elasticsearch has no index or alias "
            + index
            + ". A running gateway replaces what is lost.");
  }

  /** A search that some shard left out would pass for a smaller index. */
  static void requireAllShards(JsonNode result) {
    JsonNode shards = result.path("_shards");
    if (result.path("timed_out").asBoolean()
        || shards.path("failed").asInt() > 0
        || shards.path("successful").asInt() < shards.path("total").asInt()) {
      throw partial();
    }
  }

  static SinkException partial() {
    return unavailable("Some shards did not answer. If this lasts, check the cluster's health.");
  }

  static SinkException unavailable(String message) {
    return new SinkException(UNAVAILABLE, message, null);
  }

  static SinkException refused(String message) {
    return new SinkException(REFUSED, message, null);
  }
}
