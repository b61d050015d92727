package dev.pgbell.sink.elasticsearch;

import dev.pgbell.config.TextFiles;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import org.apache.http.HttpHost;
import org.apache.http.HttpResponseInterceptor;
import org.apache.http.impl.nio.client.HttpAsyncClientBuilder;
import org.apache.http.impl.nio.reactor.IOReactorConfig;
import org.apache.http.ssl.SSLContexts;
import org.elasticsearch.client.RestClient;
import org.jspecify.annotations.Nullable;

/** Sets up Elasticsearch's REST client. */
final class Clients {
  private static final int CONNECTIONS = 64;
  private static final int MAX_IO_THREADS = 4;

  /** Below the minute after which load balancers commonly forget an idle connection. */
  private static final Duration KEEP_ALIVE = Duration.ofSeconds(50);

  private Clients() {}

  /** A client for one node alone. Given several, it would resend a write that went unanswered. */
  static RestClient open(URI node, @Nullable Path caFile) {
    return RestClient.builder(HttpHost.create(node.getScheme() + "://" + node.getRawAuthority()))
        .setMetaHeaderEnabled(false)
        .setHttpClientConfigCallback(
            http -> caFile == null ? tune(http) : tune(http).setSSLContext(trusting(caFile)))
        .build();
  }

  private static HttpAsyncClientBuilder tune(HttpAsyncClientBuilder http) {
    // The client would log each of these headers, at each request.
    HttpResponseInterceptor dropWarnings = (response, context) -> response.removeHeaders("Warning");
    return http.setMaxConnPerRoute(CONNECTIONS)
        .setMaxConnTotal(CONNECTIONS)
        .setKeepAliveStrategy((response, context) -> KEEP_ALIVE.toMillis())
        .setDefaultIOReactorConfig(
            IOReactorConfig.custom()
                .setIoThreadCount(
                    Math.min(MAX_IO_THREADS, Runtime.getRuntime().availableProcessors()))
                .setTcpNoDelay(true)
                .setSoKeepAlive(true)
                .build())
        .setThreadFactory(Clients::daemon)
        .setUserAgent("pgbell")
        .disableCookieManagement()
        .addInterceptorLast(dropWarnings);
  }

  private static Thread daemon(Runnable task) {
    Thread thread = new Thread(task, "pgbell-elasticsearch");
    thread.setDaemon(true);
    return thread;
  }

  private static SSLContext trusting(Path caFile) {
    try (InputStream pem = Files.newInputStream(caFile)) {
      KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
      trusted.load(null, null);
      for (Certificate certificate :
          CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
        trusted.setCertificateEntry("ca" + trusted.size(), certificate);
      }
      if (trusted.size() == 0) {
        throw new GeneralSecurityException("empty");
      }
      return SSLContexts.custom().loadTrustMaterial(trusted, null).build();
    } catch (IOException e) {
      throw Failures.refused("ca_file: " + TextFiles.unreadable(caFile, e).problems().getFirst());
    } catch (GeneralSecurityException e) {
      throw Failures.refused("ca_file: " + caFile + " holds no certificate. Give one in PEM form.");
    }
  }
}
