package dev.pgbell.plan;

import static java.util.stream.Collectors.joining;

import dev.pgbell.config.Text;
import dev.pgbell.support.Lists;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Turns a key into an {@code _id} and back. Inside each value but the last, a backslash goes before
 * any backslash and before the character that ends the value, so two keys never share an id.
 *
 * @param literals the text before, between and after the values
 * @param order for each value, its position in the key
 */
public record IdFormat(List<String> literals, List<Integer> order) {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{([^{}]*)}");

  /** The key's values with colons between them. */
  public static IdFormat plain(int width) {
    List<String> literals =
        IntStream.rangeClosed(0, width).mapToObj(i -> i == 0 || i == width ? "" : ":").toList();
    return new IdFormat(literals, IntStream.range(0, width).boxed().toList());
  }

  public static IdFormat template(Text template, List<String> key) {
    List<String> named =
        PLACEHOLDER.matcher(template.value()).results().map(match -> match.group(1)).toList();
    if (named.size() != key.size() || !named.containsAll(key)) {
      throw template.problem(
          "\"id\" must name each key column once and no other, so that every row has its own id: "
              + key.stream().map(column -> "{" + column + "}").collect(joining(", "))
              + ".");
    }
    List<String> literals = List.of(PLACEHOLDER.split(template.value(), -1));
    if (literals.subList(1, key.size()).stream()
        .anyMatch(between -> !between.matches("[ -\\[\\]-~].*"))) {
      throw template.problem(
          "\"id\" needs a separator such as \":\" between its columns, or two keys could share an id.");
    }
    return new IdFormat(literals, Lists.map(named, key::indexOf));
  }

  public String format(List<String> key) {
    if (key.size() == 1 && literals.getFirst().isEmpty() && literals.get(1).isEmpty()) {
      return key.getFirst();
    }
    StringBuilder id = new StringBuilder(literals.getFirst());
    for (int i = 0; i < order.size(); i++) {
      String value = key.get(order.get(i));
      String after = literals.get(i + 1);
      if (i < order.size() - 1) {
        String end = after.substring(0, 1);
        value = value.replace("\\", "\\\\").replace(end, "\\" + end);
      }
      id.append(value).append(after);
    }
    return id.toString();
  }

  /** The key that has this id, if there can be one. */
  public Optional<List<String>> parse(String id) {
    String[] key = new String[order.size()];
    int at = literals.getFirst().length();
    for (int i = 0; i < order.size() - 1; i++) {
      StringBuilder value = new StringBuilder();
      String after = literals.get(i + 1);
      for (; at < id.length() && id.charAt(at) != after.charAt(0); at++) {
        value.append(id.charAt(id.charAt(at) == '\\' && at + 1 < id.length() ? ++at : at));
      }
      key[order.get(i)] = value.toString();
      at += after.length();
    }
    int end = id.length() - literals.getLast().length();
    if (at > end) {
      return Optional.empty();
    }
    key[order.getLast()] = id.substring(at, end);
    return Optional.of(List.of(key)).filter(parsed -> format(parsed).equals(id));
  }

  /** What ids look like, for messages. */
  public String describe(List<Column> key) {
    return format(Lists.map(key, column -> "{" + column.name() + "}"));
  }
}
