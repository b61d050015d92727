package dev.pgbell.documents;

import static dev.pgbell.documents.Schema.pick;

import dev.pgbell.documents.Schema.Pointer;
import dev.pgbell.documents.Schema.Table;
import dev.pgbell.testing.Database;
import dev.pgbell.testing.Session;
import dev.pgbell.testing.Unchecked;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Random writes to a {@link Schema}. */
record History(Schema schema, Random random) {
  private static final int WRITERS = 3;
  private static final int TRANSACTIONS = 25;

  void fill(Database db) {
    for (Table table : schema.tables()) {
      db.execute(repeat(2 * Schema.IDS, () -> insert(table)));
    }
    for (Pointer pointer : schema.pointers()) {
      db.execute(repeat(2 * Schema.IDS, () -> point(pointer)));
    }
  }

  /** Several writers at once. The seed fixes what each does, and chance how they interleave. */
  void play(Database db) {
    ExecutorService threads = Executors.newFixedThreadPool(WRITERS);
    try {
      List<Callable<Object>> writers =
          Stream.generate(() -> new History(schema, new Random(random.nextLong())))
              .limit(WRITERS)
              .map(writer -> Executors.callable(() -> writer.write(db)))
              .toList();
      Unchecked.get(() -> threads.invokeAll(writers)).forEach(writer -> Unchecked.get(writer::get));
    } finally {
      threads.shutdownNow();
    }
  }

  void truncateAndRefill(Database db) {
    db.execute("TRUNCATE " + pick(random, schema.tables()).name() + " CASCADE");
    fill(db);
  }

  private void write(Database db) {
    try (Session session = db.begin()) {
      for (int transaction = 0; transaction < TRANSACTIONS; transaction++) {
        session.execute("SET LOCAL lock_timeout = '50ms'");
        for (int left = 1 + random.nextInt(4); left > 0; left--) {
          session.execute(repeat(1, this::statement));
        }
        if (random.nextInt(10) == 0) {
          session.rollback();
        } else {
          session.commit();
        }
      }
    }
  }

  private String statement() {
    Table table = pick(random, schema.tables());
    String update = "UPDATE " + table.name() + " SET ";
    return switch (random.nextInt(14)) {
      case 0, 1, 2 -> insert(table);
      case 3 -> "DELETE FROM " + table.name() + oneRow(table);
      case 4 -> "DELETE FROM " + table.name() + oneRow(table) + "; " + insert(table);
      case 5 -> update + assign(table.key(), table.anyKey(random)) + oneRow(table);
      case 6, 7, 8 -> point(pick(random, schema.from(table)));
      case 9 -> update + "label = " + label() + oneRow(table);
      case 10 -> update + "score = " + score() + oneRow(table);
      case 11 -> update + "flag = NOT flag" + oneRow(table);
      case 12 -> update + "note = " + label() + oneRow(table);
      default -> update + "label = " + label() + " WHERE score = " + score();
    };
  }

  private String insert(Table table) {
    return "INSERT INTO %s (%s, label, score, flag) VALUES (%s, %s, %s, %s)"
        .formatted(
            table.name(),
            String.join(", ", table.key()),
            table.anyKey(random),
            label(),
            score(),
            random.nextInt(4) > 0);
  }

  private String point(Pointer pointer) {
    return "UPDATE "
        + pointer.from().name()
        + " SET "
        + assign(pointer.columns(), pointer.to().anyKey(random))
        + oneRow(pointer.from());
  }

  private static String assign(List<String> columns, String values) {
    return "(" + String.join(", ", columns) + ") = ROW(" + values + ")";
  }

  private String oneRow(Table table) {
    return " WHERE (" + String.join(", ", table.key()) + ") = (" + table.anyKey(random) + ")";
  }

  private String label() {
    return random.nextInt(10) == 0 ? "NULL" : "'w" + (100 + random.nextInt(900)) + "'";
  }

  private String score() {
    return random.nextInt(10) == 0 ? "NULL" : String.valueOf(random.nextInt(8));
  }

  /** A statement that breaks a constraint, or loses to another writer, is skipped. */
  private static String repeat(int times, Supplier<String> statement) {
    return Stream.generate(statement)
        .limit(times)
        .map(sql ->
            "BEGIN "
                + sql
                + "; EXCEPTION WHEN integrity_constraint_violation OR lock_not_available OR transaction_rollback THEN NULL; END;")
        .collect(Collectors.joining(" ", "DO $$ BEGIN ", " END $$"));
  }
}
