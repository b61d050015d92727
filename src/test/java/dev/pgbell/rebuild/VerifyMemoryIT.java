package dev.pgbell.rebuild;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.Cli;
import dev.pgbell.testing.InProcessCli;
import dev.pgbell.testing.JarCli;
import dev.pgbell.testing.Sandbox;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class VerifyMemoryIT {
  @AutoClose final Sandbox sandbox = Sandbox.create();

  /** 120 MB of documents, and 80 MB of heap. */
  @Test
  void anIndexLargerThanTheHeapIsVerified() {
    sandbox
        .db()
        .execute(
            """
            CREATE TABLE page (id integer PRIMARY KEY, body text);
            INSERT INTO page SELECT n, repeat('x', 4000) FROM generate_series(1, 30000) n
            """);
    sandbox.configure(
        "indexes: {pages: {table: page, mappings: {properties: {body: {type: object, enabled: false}}}}}");
    new InProcessCli(sandbox).ok("run", "--migrate", "--once");

    Cli small =
        new JarCli(
            sandbox,
            List.of(
                "-Xmx80m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:+ExitOnOutOfMemoryError"));

    assertThat(small.ok("verify", "pages").out()).contains("30,000 documents, no differences");
  }
}
