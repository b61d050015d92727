package dev.pgbell.documents;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Random tables that point at each other. Each has a key, a label, a score, a flag and a note. */
record Schema(List<Schema.Table> tables, List<Schema.Pointer> pointers) {
  static final int IDS = 10;

  record Table(String name, boolean composite, boolean partitioned) {
    List<String> key() {
      return composite ? List.of("id", "zone") : List.of("id");
    }

    /** From so few values that writers collide. */
    String anyKey(Random random) {
      return composite
          ? random.nextInt(IDS / 2) + pick(random, List.of(", 'a'", ", 'b:c'"))
          : String.valueOf(random.nextInt(IDS));
    }
  }

  /**
   * Columns that hold another row's key. With no {@code action} there is no foreign key, and they
   * may dangle.
   */
  record Pointer(String name, Table from, Table to, String action) {
    List<String> columns() {
      return to.key().stream().map(column -> name + "_" + column).toList();
    }
  }

  static Schema random(Random random) {
    List<Table> tables =
        IntStream.range(0, 3 + random.nextInt(3))
            .mapToObj(
                number -> new Table("t" + number, random.nextInt(3) == 0, random.nextInt(4) == 0))
            .toList();
    List<Pointer> pointers = new ArrayList<>();
    for (Table from : tables) {
      for (int left = 1 + random.nextInt(3); left > 0; left--) {
        pointers.add(
            new Pointer(
                "p" + pointers.size(),
                from,
                pick(random, tables),
                pick(random, List.of("", "", "SET NULL", "SET NULL", "CASCADE"))));
      }
    }
    return new Schema(tables, pointers);
  }

  static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  List<Pointer> from(Table table) {
    return pointers.stream().filter(pointer -> pointer.from().equals(table)).toList();
  }

  List<Pointer> to(Table table) {
    return pointers.stream().filter(pointer -> pointer.to().equals(table)).toList();
  }

  String sql() {
    return tables.stream().map(this::create).collect(joining())
        + pointers.stream()
            .filter(pointer -> !pointer.action().isEmpty())
            .map(Schema::foreignKey)
            .collect(joining());
  }

  private String create(Table table) {
    String columns =
        Stream.concat(
                table.key().stream(),
                from(table).stream().flatMap(pointer -> pointer.columns().stream()))
            .map(column -> column + (column.endsWith("zone") ? " text" : " int"))
            .collect(joining(", "));
    String create =
        "CREATE TABLE %s (%s, label text, score int, flag boolean, note text, PRIMARY KEY (%s))"
            .formatted(table.name(), columns, String.join(", ", table.key()));
    return create
        + (!table.partitioned()
            ? ";\n"
            : """
            PARTITION BY RANGE (id);
            CREATE TABLE %1$s_low PARTITION OF %1$s FOR VALUES FROM (0) TO (3);
            CREATE TABLE %1$s_high PARTITION OF %1$s DEFAULT;
            """
                .formatted(table.name()));
  }

  private static String foreignKey(Pointer pointer) {
    return "ALTER TABLE %s ADD FOREIGN KEY (%s) REFERENCES %s ON UPDATE CASCADE ON DELETE %s;\n"
        .formatted(
            pointer.from().name(),
            String.join(", ", pointer.columns()),
            pointer.to().name(),
            pointer.action());
  }
}
