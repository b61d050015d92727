package dev.pgbell.sink.elasticsearch;

import dev.pgbell.config.SearchConfig;
import dev.pgbell.spi.SinkException;
import java.io.ByteArrayInputStream;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.http.auth.spi.signer.SignedRequest;

/** Signs requests for Amazon OpenSearch Service. The only class that needs the AWS SDK. */
final class AwsSignature implements Credentials {
  private final SearchConfig.Aws aws;
  private final AwsV4HttpSigner signer = AwsV4HttpSigner.create();
  private final DefaultCredentialsProvider provider = DefaultCredentialsProvider.builder().build();

  AwsSignature(SearchConfig.Aws aws) {
    this.aws = aws;
  }

  @Override
  public Map<String, String> headersFor(URI url, Call call) {
    AwsCredentials identity = identity();
    SignedRequest signed =
        signer.sign(signing ->
            signing
                .identity(identity)
                .request(
                    SdkHttpRequest.builder()
                        .method(SdkHttpMethod.fromValue(call.method()))
                        .uri(url)
                        .build())
                .payload(() -> new ByteArrayInputStream(call.body()))
                .putProperty(AwsV4HttpSigner.REGION_NAME, aws.region())
                .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, aws.service()));
    Map<String, String> headers = new HashMap<>();
    signed.request().forEachHeader((name, values) -> headers.put(name, String.join(",", values)));
    return headers;
  }

  @Override
  public void close() {
    provider.close();
  }

  private AwsCredentials identity() {
    try {
      return provider.resolveCredentials();
    } catch (RuntimeException e) {
      // Roles hand credentials out over the network, so a later try may get them.
      throw new SinkException(
          SinkException.Kind.UNAVAILABLE,
          "Found no AWS credentials. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, choose a profile, or run with a role.",
          e);
    }
  }
}
