package dev.pgbell.config;

import static java.util.Objects.requireNonNullElse;

import dev.pgbell.support.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * What an application gives in code.
 *
 * @param sections maps, lists and scalars, shaped like the file
 */
public record InCode(
    Map<String, Map<String, Object>> sections, boolean hasDataSource, boolean hasSearchClient) {
  static final InCode NOTHING = new InCode(Map.of(), false, false);

  /** The file's nodes with these added. An entry that both have is then reported as repeated. */
  Node addTo(@Nullable Node file) {
    MappingNode added = mapping(sections);
    if (!(file instanceof MappingNode top)) {
      return requireNonNullElse(file, added);
    }
    for (NodeTuple section : added.getValue()) {
      String name = ((ScalarNode) section.getKeyNode()).getValue();
      // A section whose entries are all commented out is null.
      top.getValue()
          .removeIf(old -> isNamed(old, name) && old.getValueNode().getTag().equals(Tag.NULL));
      Optional<Node> own =
          top.getValue().stream()
              .filter(old -> isNamed(old, name))
              .map(NodeTuple::getValueNode)
              .findFirst();
      if (own.orElse(null) instanceof MappingNode entries) {
        entries.getValue().addAll(((MappingNode) section.getValueNode()).getValue());
      } else {
        top.getValue().add(section);
      }
    }
    return top;
  }

  private static boolean isNamed(NodeTuple entry, String name) {
    return entry.getKeyNode() instanceof ScalarNode key && key.getValue().equals(name);
  }

  private static MappingNode mapping(Map<?, ?> entries) {
    List<NodeTuple> tuples = new ArrayList<>();
    entries.forEach((key, value) -> tuples.add(new NodeTuple(node(key), node(value))));
    return new MappingNode(Tag.MAP, tuples, DumperOptions.FlowStyle.AUTO);
  }

  /** Text is quoted, so that it stays text. No node has a mark, which tells it from the file's. */
  private static Node node(@Nullable Object value) {
    return switch (value) {
      case null -> plain(Tag.NULL, "null");
      case Boolean flag -> plain(Tag.BOOL, flag);
      case Number number -> plain(Tag.FLOAT, number);
      case String text ->
          new ScalarNode(Tag.STR, text, null, null, DumperOptions.ScalarStyle.DOUBLE_QUOTED);
      case List<?> items ->
          new SequenceNode(Tag.SEQ, Lists.map(items, InCode::node), DumperOptions.FlowStyle.AUTO);
      case Map<?, ?> entries -> mapping(entries);
      default ->
          throw new InvalidInputException(
              "A definition cannot hold a "
                  + value.getClass().getName()
                  + ". Use text, numbers, booleans, lists and maps.");
    };
  }

  private static Node plain(Tag tag, Object value) {
    return new ScalarNode(tag, value.toString(), null, null, DumperOptions.ScalarStyle.PLAIN);
  }
}
