package dev.pgbell.benchmark;

/** An index of the shop, and SQL written apart from pgbell that gives the same documents. */
enum Workload {
  FLAT(
      """
      indexes:
        products:
          table: product
          version: row_version
      """,
      "to_jsonb(p)"),

  JOINED(
      """
      indexes:
        products:
          table: product
          embed:
            brand: {table: brand, columns: [name, country]}
            variants: {table: variant, columns: [sku, colour, stock], order_by: sku}
            tags: {table: tag, through: product_tag, value: name, order_by: name}
      """,
      """
      to_jsonb(p) || jsonb_build_object(
          'brand', (SELECT jsonb_build_object('name', b.name, 'country', b.country)
                    FROM brand b WHERE b.id = p.brand_id),
          'variants', (SELECT jsonb_agg(to_jsonb(v) - 'id' - 'product_id' ORDER BY v.sku)
                       FROM variant v WHERE v.product_id = p.id),
          'tags', (SELECT jsonb_agg(t.name ORDER BY t.name)
                   FROM product_tag pt JOIN tag t ON t.id = pt.tag_id WHERE pt.product_id = p.id))
      """);

  static final String INDEX = "products";

  /** Whatever the session's time zone is. The shop's times are whole seconds. */
  private static final String IN_UTC =
      " || jsonb_build_object('updated_at', to_char(updated_at AT TIME ZONE 'UTC', 'YYYY-MM-DD\"T\"HH24:MI:SS') || '+00:00')";

  private static final String LAYOUT =
      """
      mappings:
        properties:
          description: {type: text}
      settings:
        number_of_shards: 1
        number_of_replicas: 0
      """;

  private final String definition;
  private final String document;

  Workload(String definition, String document) {
    this.definition = definition;
    this.document = document;
  }

  String configuration() {
    return definition + LAYOUT.indent(4);
  }

  /** Rows of (id, document) for the ids from the first parameter to the second. */
  String documentsQuery() {
    return "SELECT p.id, " + document + IN_UTC + " FROM product p WHERE p.id BETWEEN ? AND ?";
  }
}
