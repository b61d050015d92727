# Prometheus alert rules. Every gateway of a database reports the same gauges, so the rules group
# by job: give each database's gateways a job of their own, with a name that starts with "pgbell".
groups:
  - name: pgbell
    rules:
      - alert: PgbellDown
        expr: max by (job) (up{job=~"pgbell.*"}) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No gateway answers, so search is going stale.
          fix: Start a gateway. Changes wait for it in PostgreSQL.

      - alert: PgbellCannotRead
        expr: max by (job) (pgbell_status_readable) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No gateway has started and can read PostgreSQL.
          fix: The status page gives the cause.

      - alert: PgbellSearchIsStale
        expr: max by (job, index) (pgbell_oldest_reference_age_seconds) > 60
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.index }} is {{ $value | humanizeDuration }} behind."
          fix: The status page gives the cause.

      - alert: PgbellIndexIsFailing
        expr: max by (job, index) (pgbell_index_failing) == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Changes do not reach {{ $labels.index }}."
          fix: The status page and `pgbell status` give the cause.

      - alert: PgbellDocumentsAreParked
        expr: max by (job, index) (pgbell_parked_documents) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.index }} has documents that could not be indexed: {{ $value }}."
          fix: "`pgbell parked list` gives the reasons."

      - alert: PgbellLoadHasStalled
        expr: max by (job, index) (changes(pgbell_rebuild_progress_ratio[10m]) and pgbell_rebuild_progress_ratio < 1) == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The load of {{ $labels.index }} is making no progress."
          fix: "`pgbell status` gives the cause."
