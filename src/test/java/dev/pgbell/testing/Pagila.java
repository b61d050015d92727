package dev.pgbell.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;

/** Loads Pagila 3.1.0, the public sample database by Devrim Gündüz and contributors. */
public final class Pagila {
  private static final Path FOLDER =
      Path.of(Options.find("pagila.dir").orElse("../shared/data/pagila"));

  private Pagila() {}

  /** The database's owner owns every object. Skips the test where the files are absent. */
  public static void load(Database database) {
    assumeTrue(
        Files.exists(FOLDER.resolve("pagila-data.sql")),
        "Pagila is not in " + FOLDER + ": name its folder with -Dpagila.dir");
    try (Session owner = database.session()) {
      owner.execute(read("pagila-schema.sql").replaceAll("(?m)^ALTER .* OWNER TO .*;$", ""));
    }
    try (Session superuser = database.superuser()) {
      // The dump is consistent, and checking its foreign keys would take most of the time.
      superuser.execute("SET session_replication_role = replica");
      restore(superuser, read("pagila-data.sql").lines().iterator());
      superuser.execute("ANALYZE");
    }
  }

  /** In this dump each statement takes one line, and the rows of a COPY end at {@code \.}. */
  private static void restore(Session session, Iterator<String> lines) {
    while (lines.hasNext()) {
      String line = lines.next();
      if (line.startsWith("COPY ")) {
        StringBuilder rows = new StringBuilder();
        for (String row = lines.next(); !row.equals("\\."); row = lines.next()) {
          rows.append(row).append('\n');
        }
        session.copy(line, rows.toString());
      } else if (!line.isBlank() && !line.startsWith("--")) {
        session.execute(line);
      }
    }
  }

  private static String read(String file) {
    return Unchecked.get(() -> Files.readString(FOLDER.resolve(file)));
  }
}
