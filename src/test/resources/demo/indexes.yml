indexes:
  articles:
    table: article
    version: row_version

  tagged_articles:
    table: article
    columns: [id, title]
    embed:
      tags: {table: tag, through: article_tag, value: name, order_by: name}
