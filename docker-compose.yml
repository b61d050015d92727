# The demo's articles, kept in step. For trying pgbell out: the password is public and
# Elasticsearch has none, so every port is bound to loopback.
#
#   docker compose up --build --wait
#   curl 'http://127.0.0.1:9200/articles/_search?q=tomatoes'
name: pgbell

x-pgbell: &pgbell
  build: .
  environment:
    DATABASE_URL: postgres://demo:demo@postgres:5432/demo
    ELASTICSEARCH_URL: http://elasticsearch:9200
  configs:
    - source: pgbell
      target: /etc/pgbell/pgbell.yml

services:
  postgres:
    image: postgres:18
    environment:
      POSTGRES_USER: demo
      POSTGRES_PASSWORD: demo
      POSTGRES_DB: demo
    ports:
      - 127.0.0.1:5432:5432
    volumes:
      - postgres:/var/lib/postgresql
      - ./src/test/resources/demo/sample.sql:/docker-entrypoint-initdb.d/sample.sql:ro
    healthcheck:
      # Over TCP, which the server opens only after it has loaded the sample.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=demo]
      interval: 2s
      retries: 30

  elasticsearch:
    image: elasticsearch:8.19.21
    environment:
      discovery.type: single-node
      xpack.security.enabled: "false"
      cluster.routing.allocation.disk.threshold_enabled: "false"
      ES_JAVA_OPTS: -Xms768m -Xmx768m
    ports:
      - 127.0.0.1:9200:9200
    volumes:
      - elasticsearch:/usr/share/elasticsearch/data
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow&timeout=1s"]
      interval: 3s
      retries: 60

  migrate:
    <<: *pgbell
    command: [migrate]
    depends_on:
      postgres: {condition: service_healthy}
      elasticsearch: {condition: service_healthy}

  gateway:
    <<: *pgbell
    command: [run]
    restart: unless-stopped
    # SIGTERM finishes the batch in hand.
    stop_grace_period: 1m
    ports:
      - 127.0.0.1:8479:8479
    depends_on:
      migrate: {condition: service_completed_successfully}
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8479/health"]
      interval: 5s
      retries: 12

configs:
  pgbell:
    # Compose turns $$ into $, and pgbell then reads the variable.
    content: |
      postgres:
        url: $${DATABASE_URL}
      elasticsearch:
        url: $${ELASTICSEARCH_URL}
      http: 0.0.0.0:8479

      indexes:
        articles:
          table: article
          version: row_version

        tagged_articles:
          table: article
          columns: [id, title]
          embed:
            tags: {table: tag, through: article_tag, value: name, order_by: name}

volumes:
  postgres:
  elasticsearch:
