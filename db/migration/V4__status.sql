-- Definitions whose changes are being missed, each with the fix.
CREATE OR REPLACE VIEW pgbell.lapse (definition, problem) AS
SELECT definition, min(problem) FROM (
  SELECT definition, format('A trigger or the row-version column of %s is missing or disabled, so changes are '
                            'being missed. Run `pgbell migrate`; the gap is then reconciled.', relation::regclass)
  FROM pgbell.trigger_work WHERE lapse
  UNION ALL
  SELECT definition, format('The table %I.%I is gone. Bring it back and run `pgbell migrate`, or change the file '
                            'and run `pgbell rebuild`.', schema_name, table_name)
  FROM pgbell.capture
  WHERE (definition, source) NOT IN (SELECT definition, source FROM pgbell.captured_table)
) AS found (definition, problem)
GROUP BY definition;

-- One row for each generation. The backlog counts references; past 100,000 it is an estimate.
CREATE OR REPLACE VIEW pgbell.status AS
SELECT g.index_name, g.number AS generation, g.state, g.serving,
       CASE WHEN waiting.count < 100000 THEN waiting.count
            ELSE greatest(waiting.count, pg_stat_get_live_tuples('pgbell.staging'::regclass)) END AS backlog,
       greatest(clock_timestamp() - oldest.at, interval '0') AS lag,
       (SELECT count(*) FROM pgbell.parked WHERE generation = g.id) AS parked,
       g.loaded, g.expected,
       coalesce(lapse.problem, g.problem, g.obstacle) AS problem,
       g.verified_at
FROM pgbell.generation g
LEFT JOIN pgbell.lapse USING (definition)
CROSS JOIN LATERAL (
  SELECT count(*) FROM (
    SELECT FROM pgbell.staging s
    WHERE s.definition = g.definition AND s.generation IN (0, g.id) AND s.lane IN (0, 1, 2, 4) LIMIT 100000) counted
) waiting
CROSS JOIN LATERAL (
  SELECT min((SELECT min(not_before) FROM pgbell.staging s
              WHERE (s.definition, s.generation, s.lane) = (g.definition, queue.generation, kind.lane))) AS at
  FROM (VALUES (0), (g.id)) queue (generation), (VALUES (0), (1), (4)) kind (lane)
) oldest;
