package dev.pgbell.sink.elasticsearch;

import dev.pgbell.config.SearchConfig;
import dev.pgbell.spi.PgbellException;
import java.net.URI;
import java.util.Map;

/** How a request proves who sends it. */
interface Credentials extends AutoCloseable {
  Map<String, String> headersFor(URI url, Call call);

  @Override
  default void close() {}

  static Credentials of(SearchConfig config) {
    SearchConfig.Aws aws = config.aws();
    if (aws == null) {
      String authorization = config.authorization();
      Map<String, String> headers =
          authorization == null ? Map.of() : Map.of("Authorization", authorization);
      return (url, call) -> headers;
    }
    try {
      return new AwsSignature(aws);
    } catch (NoClassDefFoundError e) {
      throw new PgbellException(
          "\"aws\" needs the AWS SDK. Add software.amazon.awssdk:auth to the application's dependencies.",
          e);
    }
  }
}
