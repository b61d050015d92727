# For `promtool test rules`. Gateways a and b serve one database.
rule_files: [../../../deploy/alerts.yml]
tests:
  - name: one gateway of two may fail, and a short spike or a load that moves is no alarm
    interval: 1m
    input_series:
      - {series: 'up{job="pgbell", instance="a"}', values: 1x30}
      - {series: 'up{job="pgbell", instance="b"}', values: 0x30}
      - {series: 'up{job="other", instance="c"}', values: 0x30}
      - {series: 'pgbell_status_readable{job="pgbell", instance="a"}', values: 1x30}
      - {series: 'pgbell_status_readable{job="pgbell", instance="b"}', values: 0x30}
      - {series: 'pgbell_oldest_reference_age_seconds{job="pgbell", instance="a", index="films"}', values: 0x27 90 150 210}
      - {series: 'pgbell_index_failing{job="pgbell", instance="a", index="films"}', values: 0x27 1 1 1}
      - {series: 'pgbell_parked_documents{job="pgbell", instance="a", index="films"}', values: 0x20 1x9}
      - {series: 'pgbell_rebuild_progress_ratio{job="pgbell", instance="a", index="films"}', values: 0+0.01x30}
    promql_expr_test:
      - {expr: 'ALERTS{alertstate="firing"}', eval_time: 30m, exp_samples: []}

  - name: every gateway is down
    interval: 1m
    input_series:
      - {series: 'up{job="pgbell", instance="a"}', values: 1 0x5}
      - {series: 'up{job="pgbell", instance="b"}', values: 1 0x5}
    alert_rule_test:
      - alertname: PgbellDown
        eval_time: 4m
        exp_alerts:
          - exp_labels: {job: pgbell, severity: critical}
            exp_annotations:
              summary: No gateway answers, so search is going stale.
              fix: Start a gateway. Changes wait for it in PostgreSQL.

  - name: each lasting problem fires once, however many gateways report it
    interval: 1m
    input_series:
      - {series: 'pgbell_status_readable{job="pgbell-away", instance="c"}', values: 0x30}
      - {series: 'pgbell_oldest_reference_age_seconds{job="pgbell", instance="a", index="films"}', values: 0+60x30}
      - {series: 'pgbell_oldest_reference_age_seconds{job="pgbell", instance="b", index="films"}', values: 0+60x30}
      - {series: 'pgbell_index_failing{job="pgbell", instance="a", index="films"}', values: 1x30}
      - {series: 'pgbell_parked_documents{job="pgbell", instance="a", index="actors"}', values: 3x30}
      - {series: 'pgbell_rebuild_progress_ratio{job="pgbell", instance="a", index="films"}', values: 0.1 0.2 0.3x28}
    promql_expr_test:
      - expr: count by (alertname, index) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="PgbellCannotRead"}', value: 1}
          - {labels: '{alertname="PgbellSearchIsStale", index="films"}', value: 1}
          - {labels: '{alertname="PgbellIndexIsFailing", index="films"}', value: 1}
          - {labels: '{alertname="PgbellDocumentsAreParked", index="actors"}', value: 1}
          - {labels: '{alertname="PgbellLoadHasStalled", index="films"}', value: 1}
    alert_rule_test:
      - alertname: PgbellSearchIsStale
        eval_time: 10m
        exp_alerts:
          - exp_labels: {job: pgbell, index: films, severity: critical}
            exp_annotations: {summary: films is 10m 0s behind., fix: The status page gives the cause.}
