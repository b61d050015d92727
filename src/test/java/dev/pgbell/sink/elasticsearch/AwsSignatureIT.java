package dev.pgbell.sink.elasticsearch;

import static dev.pgbell.sink.Samples.FIRST;
import static dev.pgbell.sink.Samples.LAYOUT;
import static dev.pgbell.sink.Samples.OWNER;
import static dev.pgbell.sink.Samples.at;
import static dev.pgbell.sink.Samples.delete;
import static dev.pgbell.sink.Samples.put;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgbell.config.Config;
import dev.pgbell.config.SearchConfig;
import dev.pgbell.spi.Destination;
import dev.pgbell.spi.Sink;
import dev.pgbell.support.Network;
import dev.pgbell.testing.HttpProxy;
import dev.pgbell.testing.HttpProxy.Request;
import dev.pgbell.testing.Sandbox;
import java.net.URI;
import java.net.URLDecoder;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Works each signature out again from the request as it arrived, as Amazon does. */
class AwsSignatureIT {
  private static final String SECRET = "made-up-secret";
  private static final Map<String, String> PROPERTIES =
      Map.of(
          "aws.disableEc2Metadata", "true",
          "aws.accessKeyId", "MADEUPKEY",
          "aws.secretAccessKey", SECRET,
          "aws.sessionToken", "made-up-token");
  private static final Pattern AUTHORIZATION =
      Pattern.compile(
          "AWS4-HMAC-SHA256 Credential=MADEUPKEY/(\\d{8}/eu-west-1/es/aws4_request), SignedHeaders=(\\S+), Signature=(\\w+)");
  private static final String INDEXES = "indexes: {items: {table: item}}";

  @AutoClose private final Sandbox sandbox = Sandbox.create();

  @BeforeEach
  void useStaticCredentials() {
    PROPERTIES.forEach(System::setProperty);
  }

  @AfterEach
  void forgetCredentials() {
    PROPERTIES.keySet().forEach(System::clearProperty);
  }

  @Test
  void everyRequestIsSignedAsItIsSent() throws GeneralSecurityException {
    HttpProxy proxy = sandbox.proxySearch();
    try (Sink sink = new ElasticsearchSink(config("  aws: {region: eu-west-1}\n"))) {
      sink.check(new Destination("items", 1, OWNER, "odd name/é"), LAYOUT);
      sink.create(FIRST, LAYOUT);
      sink.write(FIRST, List.of(put("é", 2), delete("2", 3)));
      assertThat(sink.locate(FIRST, List.of("é"))).containsExactly(at("é"));
    }

    assertThat(proxy.requests()).anyMatch(Request::isBulk);
    for (Request request : proxy.requests()) {
      Matcher parts = AUTHORIZATION.matcher(header(request, "Authorization"));
      assertThat(parts.matches()).as(header(request, "Authorization")).isTrue();
      assertThat(parts.group(2)).contains("host", "x-amz-date", "x-amz-security-token");
      assertThat(parts.group(3))
          .as(request.path())
          .isEqualTo(signature(request, parts.group(1), parts.group(2)));
    }
  }

  @Test
  void theSectionIsValidated() {
    assertThat(config("  aws: {region: us-east-1, service: other}\n").aws())
        .isEqualTo(new SearchConfig.Aws("us-east-1", "other"));
    assertThatThrownBy(() -> config("  aws: {service: es}\n"))
        .hasMessageContaining("\"region\" is missing");
    assertThatThrownBy(() -> config("  aws: {region: EU West}\n"))
        .hasMessageContaining("eu-west-1");
    assertThatThrownBy(() -> config("  aws: {region: eu-west-1}\n  api_key: abc\n"))
        .hasMessageContaining("Keep one");
  }

  private SearchConfig config(String lines) {
    return Config.read(sandbox.configure(lines + INDEXES), Map.of()).elasticsearch();
  }

  private static String signature(Request request, String scope, String signedHeaders)
      throws GeneralSecurityException {
    URI uri = URI.create(request.path());
    String canonical =
        String.join(
            "\n",
            request.method(),
            Network.encode(uri.getRawPath()).replace("%2F", "/"),
            Stream.ofNullable(uri.getRawQuery())
                .flatMap(query -> Stream.of(query.split("&")))
                .map(
                    pair -> Network.encode(URLDecoder.decode(pair, UTF_8)).replaceFirst("%3D", "="))
                .sorted()
                .collect(joining("&")),
            Stream.of(signedHeaders.split(";"))
                .map(name -> name + ":" + header(request, name) + "\n")
                .collect(joining()),
            signedHeaders,
            sha256(request.body()));
    byte[] key = ("AWS4" + SECRET).getBytes(UTF_8);
    for (String step : scope.split("/", -1)) {
      key = hmac(key, step);
    }
    return HexFormat.of()
        .formatHex(
            hmac(
                key,
                String.join(
                    "\n",
                    "AWS4-HMAC-SHA256",
                    header(request, "X-Amz-Date"),
                    scope,
                    sha256(canonical))));
  }

  private static String header(Request request, String name) {
    return String.join(",", request.headers().get(name));
  }

  private static String sha256(String text) throws GeneralSecurityException {
    return HexFormat.of()
        .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
  }

  private static byte[] hmac(byte[] key, String text) throws GeneralSecurityException {
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(key, "HmacSHA256"));
    return mac.doFinal(text.getBytes(UTF_8));
  }
}
