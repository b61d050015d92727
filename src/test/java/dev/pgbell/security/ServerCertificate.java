package dev.pgbell.security;

import dev.pgbell.testing.LocalPostgres;
import dev.pgbell.testing.Program;
import dev.pgbell.testing.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;

/** A new self-signed certificate for 127.0.0.1, and its key. */
record ServerCertificate(Path certificate, Path key) {
  private static final String PASSWORD = "for-tests";

  static ServerCertificate create(Path parent) throws IOException, GeneralSecurityException {
    Path folder = Files.createTempDirectory(parent, "certificate");
    Path file = folder.resolve("store.p12");
    new Program(Path.of(System.getProperty("java.home"), "bin", "keytool"))
        .run(
            "-genkeypair",
            "-keyalg",
            "EC",
            "-dname",
            "CN=127.0.0.1",
            "-ext",
            "SAN=ip:127.0.0.1",
            "-keystore",
            file.toString(),
            "-storepass",
            PASSWORD)
        .ok();
    KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
    return new ServerCertificate(
        pem(
            folder.resolve("server.crt"),
            "CERTIFICATE",
            store.getCertificate("mykey").getEncoded()),
        pem(
            folder.resolve("server.key"),
            "PRIVATE KEY",
            store.getKey("mykey", PASSWORD.toCharArray()).getEncoded()));
  }

  void installOn(LocalPostgres server) {
    try (Session session = server.superuser().connect()) {
      session.execute("ALTER SYSTEM SET ssl_cert_file = '" + certificate + "'");
      session.execute("ALTER SYSTEM SET ssl_key_file = '" + key + "'");
      session.execute("ALTER SYSTEM SET ssl = on");
    }
    server.restart();
  }

  private static Path pem(Path file, String kind, byte[] content) throws IOException {
    Files.createFile(
        file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    return Files.writeString(
        file,
        "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
            .formatted(kind, Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content)));
  }
}
