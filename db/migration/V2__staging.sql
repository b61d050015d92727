-- A sleeping gateway holds this advisory lock. NOTIFY keeps commits from sharing a disk flush, so
-- writers send it only then. The number spells "pgbell" and 1.
CREATE OR REPLACE FUNCTION pgbell.bell() RETURNS bigint
LANGUAGE sql IMMUTABLE AS 'SELECT 8099550642599362561';

-- Returns whether it rang. PostgreSQL inlines it, so that a trigger pays for no call.
CREATE OR REPLACE FUNCTION pgbell.ring(definition bigint) RETURNS boolean
LANGUAGE sql AS $$
  SELECT CASE WHEN pg_try_advisory_xact_lock_shared(pgbell.bell()) THEN false
              ELSE pg_notify('pgbell', definition::text) IS NOT NULL END
$$;

-- The queues that hold references, claimed ones included, at one index probe for each queue.
-- Statistics of a table that fills and empties mislead the planner, so it is left no choice.
CREATE OR REPLACE FUNCTION pgbell.survey(recent interval)
RETURNS TABLE (definition bigint, generation integer, lane smallint, oldest timestamptz, has_recent boolean)
LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off SET enable_sort = off SET jit = off AS $$
#variable_conflict use_column
BEGIN
  RETURN QUERY
  WITH RECURSIVE queue AS (
    (SELECT definition, generation, lane, not_before FROM pgbell.staging ORDER BY 1, 2, 3, 4 LIMIT 1)
    UNION ALL
    SELECT following.* FROM queue, LATERAL (
      SELECT s.definition, s.generation, s.lane, s.not_before FROM pgbell.staging s
      WHERE (s.definition, s.generation, s.lane) > (queue.definition, queue.generation, queue.lane)
      ORDER BY 1, 2, 3, 4 LIMIT 1) following)
  SELECT queue.*, EXISTS (
    SELECT FROM pgbell.staging s
    WHERE (s.definition, s.generation, s.lane) = (queue.definition, queue.generation, queue.lane)
      AND s.not_before > now() - recent OFFSET 0)
  FROM queue;
END $$;

-- Takes references that nobody else has. They are gone if the caller commits, and back if not.
CREATE OR REPLACE FUNCTION pgbell.claim(
  of_definition bigint, of_generation integer, of_lane integer,
  since timestamptz, until timestamptz, newest_first boolean, most integer)
RETURNS SETOF pgbell.staging
LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off SET enable_sort = off
SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  claimed tid[];
BEGIN
  IF newest_first THEN
    claimed := ARRAY(
      SELECT ctid FROM pgbell.staging
      WHERE (definition, generation, lane) = (of_definition, of_generation, of_lane)
        AND not_before BETWEEN since AND until
      ORDER BY not_before DESC LIMIT most FOR UPDATE SKIP LOCKED);
  ELSE
    claimed := ARRAY(
      SELECT ctid FROM pgbell.staging
      WHERE (definition, generation, lane) = (of_definition, of_generation, of_lane)
        AND not_before BETWEEN since AND until
      ORDER BY not_before LIMIT most FOR UPDATE SKIP LOCKED);
  END IF;
  -- Losing this commit would only deliver the references twice.
  PERFORM set_config('synchronous_commit', 'off', true);
  -- PostgreSQL 14.0 takes only a SELECT here.
  RETURN QUERY WITH gone AS (DELETE FROM pgbell.staging WHERE ctid = ANY (claimed) RETURNING *) SELECT * FROM gone;
END $$;

-- The database's name is part of the mark, so that a copy beside it owns none of its indices.
CREATE OR REPLACE FUNCTION pgbell.owner_mark() RETURNS text
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN (SELECT owner || '/' || current_database() FROM pgbell.installation);
END $$;

-- Generations as gateways read them.
CREATE OR REPLACE VIEW pgbell.generation_state AS
SELECT *, extract(epoch FROM clock_timestamp() - problem_at) AS problem_age,
       extract(epoch FROM clock_timestamp() - verified_at) AS verified_age,
       EXISTS (SELECT FROM pgbell.parked WHERE generation = g.id) AS has_parked,
       pgbell.owner_mark() AS owner
FROM pgbell.generation g;

-- Those that a queue's references are for, the serving one first. Each batch asks, and a function keeps its plan.
CREATE OR REPLACE FUNCTION pgbell.fed_by(of_definition bigint, of_generation integer)
RETURNS SETOF pgbell.generation_state
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN QUERY SELECT * FROM pgbell.generation_state
  WHERE definition = of_definition AND of_generation IN (0, id) AND state <> 'new' ORDER BY serving DESC, number;
END $$;

-- Asks for every generation of a definition to be compared with the database.
CREATE OR REPLACE FUNCTION pgbell.stage_reconcile(definition bigint) RETURNS void
LANGUAGE sql AS $$
  INSERT INTO pgbell.staging (definition, lane, kind) VALUES ($1, 4, 'reconcile');
  SELECT pgbell.ring($1);
$$;

-- Indexes documents again, and deletes those that have no row. Returns how many ids it staged.
CREATE OR REPLACE FUNCTION pgbell.resync(index text, ids text[]) RETURNS bigint
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  -- In their order, since neighbours are quicker to read and to index together.
  given text[] := ARRAY(SELECT id FROM unnest(ids) WITH ORDINALITY AS listed (id, place)
                        WHERE id IS NOT NULL GROUP BY id ORDER BY min(place));
  -- A few ids travel with fresh changes. Many are packed, and wait their turn with bulk work.
  few boolean := cardinality(given) <= 100;
  target bigint;
BEGIN
  FOR target IN SELECT id FROM pgbell.definition WHERE index_name = index LOOP
    INSERT INTO pgbell.staging (definition, lane, kind, keys)
    SELECT target, CASE WHEN few THEN 0 ELSE 1 END, 'ids', array_agg(id)
    FROM unnest(given) WITH ORDINALITY AS listed (id, place)
    GROUP BY CASE WHEN few THEN place ELSE place / 1000 END;
    PERFORM pgbell.ring(target);
  END LOOP;
  IF NOT FOUND THEN
    RAISE undefined_object USING MESSAGE = format('pgbell has no index "%s"', index),
      HINT = 'The view pgbell.status lists the indexes.';
  END IF;
  RETURN cardinality(given);
END $$;

CREATE OR REPLACE FUNCTION pgbell.resync(index text, ids anyarray) RETURNS bigint
LANGUAGE sql AS 'SELECT pgbell.resync($1, ARRAY(SELECT id::text FROM unnest($2) id))';

REVOKE ALL ON FUNCTION pgbell.resync(text, text[]) FROM PUBLIC;
