-- What views and functions read that no trigger covers, because they were replaced after the plan was made.
CREATE OR REPLACE VIEW pgbell.unwatched (definition, name) AS
SELECT definition, missed.name FROM pgbell.routine, pgbell.routines_from(name, identity), LATERAL (
  SELECT (pg_identify_object(refclassid, refobjid, refobjsubid)).identity
  FROM pg_depend
  JOIN pg_class c ON refclassid = c.tableoid AND refobjid = c.oid AND relkind IN ('r', 'p', 'm', 'f')
  LEFT JOIN pg_attribute ON (attrelid, attnum) = (refobjid, refobjsubid) AND attnum > 0 AND attgenerated = ''
  WHERE (classid, objid) = (class, object)
    AND strpos(tree::text, ':relid ' || c.oid || ' ') > 0  -- naming a table as a regclass does not read it
    -- An index that is verified or fed may read what can have no trigger.
    AND NOT ((relkind IN ('m', 'f') OR c.oid IN (SELECT pg_partition_root(ftrelid) FROM pg_foreign_table))
             AND (SELECT plan ->> 'unsteady' = 'true' FROM pgbell.definition WHERE id = routine.definition))
    AND NOT EXISTS (
      SELECT FROM pgbell.capture
      WHERE definition = routine.definition AND table_name = relname
        AND schema_name = (SELECT nspname FROM pg_namespace WHERE oid = relnamespace)
        -- A trigger that names a column which is gone stages every update.
        AND (columns IS NULL OR attname IS NULL OR attname = ANY (columns)
             OR NOT columns <@ ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = c.oid)))
  UNION ALL
  SELECT 'whatever ' || (pg_identify_object(class, object, 0)).identity || ' reads'
  FROM pg_proc p JOIN pg_language l ON l.oid = prolang
  WHERE (p.tableoid, p.oid) = (class, object) AND tree IS NULL AND provolatile <> 'i' AND lanname NOT IN ('c', 'internal')
) AS missed (name);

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
  UNION ALL
  SELECT definition, format('Since a view or function was replaced, changes to %s are being missed. Mend what '
                            '`pgbell check` finds in the file, then run `pgbell migrate` and `pgbell rebuild`.', name)
  FROM pgbell.unwatched
) AS found (definition, problem)
GROUP BY definition;

-- How many references wait for a generation. Past 100,000 it is estimated from about 1,000 pages.
-- The planner is left no choice: it would read a backlog of millions to find that another is empty.
CREATE OR REPLACE FUNCTION pgbell.backlog(of_definition bigint, of_generation integer) RETURNS bigint
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off SET enable_bitmapscan = off SET enable_sort = off SET jit = off AS $$
DECLARE
  counted bigint;
  share float8;
BEGIN
  SELECT count(*) INTO counted FROM (
    SELECT FROM (VALUES (0), (of_generation)) queue (generation), (VALUES (0), (1), (2), (4)) kind (lane), LATERAL (
      SELECT FROM pgbell.staging s
      WHERE (s.definition, s.generation, s.lane) = (of_definition, queue.generation, kind.lane)
      ORDER BY not_before LIMIT 100000) queued
    LIMIT 100000) waiting;
  IF counted < 100000 THEN
    RETURN counted;
  END IF;
  share := least(1, 1000 * current_setting('block_size')::float8 / pg_relation_size('pgbell.staging'));
  RETURN greatest(counted, (
    SELECT count(*) / share FROM pgbell.staging TABLESAMPLE SYSTEM (100 * share) REPEATABLE (0)
    WHERE definition = of_definition AND generation IN (0, of_generation) AND lane <> 3));
END $$;

-- One row for each generation.
CREATE OR REPLACE VIEW pgbell.status AS
SELECT g.index_name, g.number AS generation, g.state, g.serving,
       pgbell.backlog(g.definition, g.id) AS backlog,
       greatest(clock_timestamp() - oldest.at, interval '0') AS lag,
       (SELECT count(*) FROM pgbell.parked WHERE generation = g.id) AS parked,
       g.loaded, g.expected,
       coalesce(lapse.problem, g.problem, g.obstacle,
                (SELECT min(f.problem) FROM pgbell.feed_problem f
                 WHERE f.index_name = g.index_name AND seen_at > now() - interval '90s')) AS problem,
       g.verified_at
FROM pgbell.generation g
LEFT JOIN pgbell.lapse USING (definition)
CROSS JOIN LATERAL (
  SELECT min((SELECT min(not_before) FROM pgbell.staging s
              WHERE (s.definition, s.generation, s.lane) = (g.definition, queue.generation, kind.lane))) AS at
  FROM (VALUES (0), (g.id)) queue (generation), (VALUES (0), (1), (4)) kind (lane)
) oldest;

-- Gateways say here that they are alive. It is unlogged, so that their heartbeats are not replicated.
CREATE UNLOGGED TABLE IF NOT EXISTS pgbell.gateway (
  id         uuid PRIMARY KEY,
  host       text NOT NULL,
  pid        bigint NOT NULL,
  version    text NOT NULL,
  started_at timestamptz NOT NULL DEFAULT now(),
  seen_at    timestamptz NOT NULL DEFAULT now()
);
