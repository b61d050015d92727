package dev.pgbell.plan.render;

import static java.util.Objects.requireNonNull;

import dev.pgbell.config.EmbedConfig;
import dev.pgbell.plan.Embed;
import dev.pgbell.plan.Field;
import dev.pgbell.plan.Plan;
import dev.pgbell.plan.ValueType;
import dev.pgbell.spi.Layout;
import dev.pgbell.support.Json;
import dev.pgbell.support.Lists;
import dev.pgbell.support.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The mappings and settings of a plan: what its types imply, with the user's laid over them. */
public final class Layouts {
  /** Lucene takes terms of 32,766 bytes, and a flattened term holds a path as well as its value. */
  private static final int LONGEST_FLATTENED_VALUE = 4096;

  private static final int LONGEST_KEYWORD = 8191;
  private static final int LONGEST_SORTABLE_TEXT = 256;
  private static final int DEEPEST_JSON = 1000;

  private Layouts() {}

  public static Layout of(Plan plan) {
    ObjectNode mappings = plan.mappings().deepCopy();
    ObjectNode properties = inferred(plan);
    overlay(properties, mappings.path("properties"), "", new ArrayList<>());
    mappings.set("properties", properties);

    ObjectNode settings = Json.object();
    int fields = properties.findValues("type").size() + properties.findValues("properties").size();
    settings.put("index.mapping.total_fields.limit", 1000 + fields);
    settings.put("index.mapping.depth.limit", 20 + EmbedConfig.MAX_DEPTH);
    flatten(plan.settings(), "", settings);
    return new Layout(mappings, settings);
  }

  /** The user's mappings that cannot do what they seem to. */
  public static List<String> problemsOf(Plan plan) {
    List<String> problems = new ArrayList<>();
    // A pipeline, a transform or a copy_to may fill fields that no document has.
    boolean open =
        plan.pipeline() != null
            || !plan.plugins().isEmpty()
            || plan.mappings().findValue("copy_to") != null;
    overlay(
        inferred(plan),
        plan.mappings().path("properties"),
        "",
        open ? new ArrayList<>() : problems);
    JsonNode source = plan.mappings().path("_source");
    if (!source.isMissingNode()) {
      problems.add(
          "\"mappings\" may not change _source, which pgbell compares with the database. Choose fields with \"columns\" instead.");
    }
    return problems;
  }

  private static ObjectNode inferred(Plan plan) {
    ObjectNode properties = properties(plan.root().fields(), plan.root().embeds());
    if (plan.indexedAt() != null) {
      properties.set(plan.indexedAt(), type("date"));
    }
    return properties;
  }

  private static ObjectNode properties(List<Field> fields, List<Embed> embeds) {
    ObjectNode properties = Json.object();
    fields.forEach(field -> properties.set(field.name(), mapping(field.type())));
    for (Embed embed : embeds) {
      ObjectNode inner = properties(embed.fields(), embed.rows().embeds());
      switch (embed.shape()) {
        // The only field of a value or an aggregate has the embed's name.
        case FLATTENED, VALUE, AGGREGATE -> properties.setAll(inner);
        case OBJECT -> properties.putObject(embed.name()).set("properties", inner);
        case NESTED -> properties.set(embed.name(), type("nested").set("properties", inner));
      }
    }
    return properties;
  }

  private static ObjectNode mapping(ValueType type) {
    return switch (type.kind()) {
      case BOOLEAN -> type("boolean");
      case SMALLINT -> type("short");
      case INTEGER -> type("integer");
      case BIGINT -> type("long");
      case REAL -> type("float");
      // A numeric may be too large for a double.
      case DOUBLE -> lenient("double");
      case TEXT, PADDED_TEXT ->
          type("text")
              .set(
                  "fields",
                  Json.object()
                      .set("keyword", type("keyword").put("ignore_above", LONGEST_SORTABLE_TEXT)));
      case DATE, TIMESTAMP, TIMESTAMPTZ -> type("date");
      case JSON ->
          type("flattened")
              .put("ignore_above", LONGEST_FLATTENED_VALUE)
              .put("depth_limit", DEEPEST_JSON);
      case ARRAY -> mapping(type.single());
      case RANGE ->
          type(
              mapping(requireNonNull(type.element()))
                      .path("type")
                      .asString()
                      .replace("short", "integer")
                  + "_range");
      case INET -> type("ip");
      case CIDR -> type("ip_range");
      // A point need not be on the globe, and a polygon may cross itself.
      case POINT, GEO_POINT -> lenient("geo_point");
      case GEO_SHAPE -> lenient("geo_shape");
      case VECTOR -> vector(type.dimensions());
      case BYTEA -> type("binary");
      case TSVECTOR -> type("text");
      case OTHER -> type("keyword").put("ignore_above", LONGEST_KEYWORD);
    };
  }

  /** Replaces each named field. Naming a field inside an embed leaves the embed's others alone. */
  private static void overlay(
      ObjectNode properties, JsonNode given, String path, List<String> problems) {
    for (Map.Entry<String, JsonNode> entry : given.properties()) {
      String name = entry.getKey();
      JsonNode mapping = entry.getValue().deepCopy();
      if (!properties.has(name) && name.contains(".")) {
        String[] steps = name.split("\\.", 2);
        name = steps[0];
        mapping = Json.object().set("properties", Json.object().set(steps[1], mapping));
      }
      JsonNode current = properties.path(name);
      boolean isJson = current.path("type").asString("").equals("flattened");
      if (current.get("properties") instanceof ObjectNode inner
          && mapping instanceof ObjectNode outer
          && Set.of("", "object", "nested").contains(outer.path("type").asString(""))) {
        boolean mapsJson = current.has("dynamic");
        overlay(
            inner,
            outer.path("properties"),
            path + name + ".",
            mapsJson ? new ArrayList<>() : problems);
        outer.remove("properties");
        ((ObjectNode) current).setAll(outer);
        continue;
      }
      if (current.isMissingNode() && !mapping.path("type").asString("").equals("alias")) {
        problems.add(
            "\"mappings\" names \""
                + path
                + name
                + "\", which documents do not have. "
                + Words.suggest(name, Lists.map(properties.properties(), Map.Entry::getKey)));
      } else if (isJson && Set.of("text", "keyword").contains(mapping.path("type").asString(""))) {
        problems.add(
            "\""
                + path
                + name
                + "\" is JSON and arrives as an object, which a text mapping rejects. Map its paths, as in \""
                + name
                + ".title: {type: text}\", or add a field that casts it to text.");
      } else if (isJson
          && mapping instanceof ObjectNode paths
          && paths.has("properties")
          && !paths.has("dynamic")) {
        // Other paths stay unmapped, so that their mixed shapes are not rejected.
        paths.put("dynamic", false);
      }
      properties.set(name, mapping);
    }
  }

  /** Settings may be nested or dotted, with or without "index". This gives them one spelling. */
  private static void flatten(JsonNode settings, String prefix, ObjectNode flat) {
    for (Map.Entry<String, JsonNode> entry : settings.properties()) {
      String name = prefix + entry.getKey();
      if (entry.getValue().isObject()) {
        flatten(entry.getValue(), name + ".", flat);
      } else {
        flat.set(name.startsWith("index.") ? name : "index." + name, entry.getValue());
      }
    }
  }

  private static ObjectNode type(String name) {
    return Json.object().put("type", name);
  }

  /** A value that the field cannot take is stored unsearchable, and does not cost its document. */
  private static ObjectNode lenient(String name) {
    return type(name).put("ignore_malformed", true);
  }

  /** The default similarity, cosine, would reject each document whose vector is all zeros. */
  private static ObjectNode vector(@Nullable Integer dimensions) {
    ObjectNode vector = type("dense_vector").put("index", true).put("similarity", "l2_norm");
    return dimensions == null ? vector : vector.put("dims", dimensions);
  }
}
