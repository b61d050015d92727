-- The row triggers' functions are generated for each definition. This file puts them on tables,
-- and notices what no trigger reports.

CREATE OR REPLACE FUNCTION pgbell.capture_truncate() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM pgbell.stage_reconcile(TG_ARGV[0]::bigint);
  RETURN NULL;
END $$;

-- Each captured table, with its partitions and the tables that inherit from it.
CREATE OR REPLACE VIEW pgbell.captured_table AS
WITH RECURSIVE family (definition, source, relation, depth) AS (
  SELECT definition, source, c.oid, 0
  FROM pgbell.capture
  JOIN pg_namespace n ON nspname = schema_name::name
  JOIN pg_class c ON relnamespace = n.oid AND relname = table_name::name AND relkind IN ('r', 'p')
  UNION
  SELECT definition, source, inhrelid, depth + 1 FROM family JOIN pg_inherits ON inhparent = relation)
SELECT family.*, columns, version_column, relowner, relfilenode,
       depth > 0 AND relispartition AS clones_triggers
FROM family JOIN pgbell.capture USING (definition, source) JOIN pg_class c ON c.oid = relation;

-- A partition gets no TRUNCATE trigger, which it would keep when detached. Its file is watched.
CREATE OR REPLACE VIEW pgbell.wanted_trigger AS
SELECT definition, relation, depth, relowner, clones_triggers, name, events, level, function, argument
FROM pgbell.captured_table, LATERAL (VALUES
  (format('pgbell_%s_%s', definition, source), 'AFTER INSERT OR UPDATE OR DELETE', 'ROW',
   format('capture_%s_%s', definition, source), '', true),
  (format('pgbell_%s_%s_truncate', definition, source), 'AFTER TRUNCATE', 'STATEMENT',
   'capture_truncate', quote_literal(definition), NOT clones_triggers),
  -- Triggers fire in the order of their names, and the stamp must see what the others changed.
  (format('~pgbell_%s', definition), 'BEFORE INSERT OR UPDATE', 'ROW',
   format('stamp_%s', definition), '', version_column IS NOT NULL)
) AS wanted (name, events, level, function, argument, applies)
WHERE applies;

-- The statements that would bring the application's tables in line with pgbell.capture.
-- "lapse" marks those without which changes are missed, and "automatic" those that need no asking.
CREATE OR REPLACE VIEW pgbell.trigger_work (definition, relation, depth, step, lapse, automatic, statement) AS
SELECT definition, relation, depth, 1, true, false,
       format('ALTER TABLE %1$s ADD COLUMN %2$I bigint DEFAULT 0; COMMENT ON COLUMN %1$s.%2$I IS %3$L',
              relation::regclass, version_column, 'Row version, kept by pgbell')
FROM pgbell.captured_table
WHERE depth = 0 AND version_column IS NOT NULL
  AND NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = relation AND attname = version_column::name)
UNION ALL
SELECT definition, relation, depth, 2, true, depth > 0,
       format('CREATE TRIGGER %1$I %2$s ON %3$s FOR EACH %4$s EXECUTE FUNCTION pgbell.%5$I(%6$s); '
              'ALTER TABLE %3$s ENABLE ALWAYS TRIGGER %1$I', name, events, relation::regclass, level, function, argument)
FROM pgbell.wanted_trigger
WHERE NOT clones_triggers AND NOT EXISTS (SELECT FROM pg_trigger WHERE tgrelid = relation AND tgname = name::name)
UNION ALL
SELECT definition, relation, depth, 3, tgenabled <> 'O', false,
       format('ALTER TABLE %s ENABLE ALWAYS TRIGGER %I', relation::regclass, name)
FROM pgbell.wanted_trigger JOIN pg_trigger ON tgrelid = relation AND tgname = name::name
WHERE tgenabled <> 'A'
UNION ALL
-- Adding a partition copies the triggers, which the owner may do only with this right.
SELECT definition, relation, depth, 4, false, true,
       format('GRANT EXECUTE ON FUNCTION pgbell.%I() TO %s', function, relowner::regrole)
FROM pgbell.wanted_trigger JOIN pg_trigger ON tgrelid = relation AND tgname = name::name
WHERE NOT has_function_privilege(relowner, tgfoid, 'EXECUTE')
UNION ALL
SELECT NULL, tgrelid, 0, 5, false, false, format('DROP TRIGGER %I ON %s', tgname, tgrelid::regclass)
FROM pg_trigger JOIN pg_proc p ON p.oid = tgfoid JOIN pg_namespace n ON n.oid = pronamespace
WHERE nspname = 'pgbell' AND tgparentid = 0
  AND (tgrelid, tgname) NOT IN (SELECT relation, name::name FROM pgbell.wanted_trigger);

-- Does that work, for every table or for one, and returns whether there was any. Writers queue
-- behind a statement that waits for a lock, so it gives up at once and tries again.
CREATE OR REPLACE FUNCTION pgbell.attach(one_table boolean DEFAULT false, patience interval DEFAULT '10min')
RETURNS boolean
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET lock_timeout = 0 SET jit = off AS $$
DECLARE
  give_up timestamptz := clock_timestamp() + patience;
  tables oid[];
  busy oid;
  work record;
BEGIN
  PERFORM pg_advisory_xact_lock(pgbell.bell() + 2);
  DELETE FROM pgbell.definition d
  WHERE NOT wanted AND NOT EXISTS (SELECT FROM pgbell.generation WHERE definition = d.id);
  tables := ARRAY(SELECT relation FROM pgbell.trigger_work GROUP BY relation ORDER BY min(depth), relation
                  LIMIT CASE WHEN one_table THEN 1 END);
  LOOP
    BEGIN
      -- This lock holds up no writer, and waiting for it makes autovacuum give way.
      SET LOCAL lock_timeout = '2s';
      FOREACH busy IN ARRAY tables LOOP
        EXECUTE format('LOCK TABLE %s IN SHARE UPDATE EXCLUSIVE MODE', busy::regclass);
      END LOOP;
      SET LOCAL lock_timeout = '100ms';
      LOOP
        SELECT * INTO work FROM pgbell.trigger_work WHERE relation = ANY (tables) ORDER BY depth, step LIMIT 1;
        EXIT WHEN NOT FOUND;
        busy := work.relation;
        IF work.step = 1 AND EXISTS (
            SELECT FROM pg_publication_tables WHERE format('%I.%I', schemaname, tablename) = busy::regclass::text) THEN
          RAISE '% is published, and its subscribers would stop at a column that they lack', busy::regclass
            USING HINT = 'Leave "version" out of the index, so that no column is added.';
        END IF;
        EXECUTE work.statement;
      END LOOP;
      EXIT;
    EXCEPTION WHEN lock_not_available OR deadlock_detected THEN
      IF clock_timestamp() > give_up THEN
        RAISE lock_not_available USING MESSAGE = format('a long transaction is using %s', busy::regclass),
          HINT = 'Its triggers can be changed once that has ended; pg_stat_activity shows it.';
      END IF;
      PERFORM pg_sleep(0.3 + random() / 2);
    END;
  END LOOP;
  FOR work IN
    SELECT p.oid::regprocedure AS function FROM pg_proc p
    WHERE pronamespace = 'pgbell'::regnamespace AND proname ~ '^(capture|stamp)_\d'
      AND split_part(proname, '_', 2) NOT IN (SELECT id::text FROM pgbell.definition)
      AND NOT EXISTS (SELECT FROM pg_trigger WHERE tgfoid = p.oid)
  LOOP
    EXECUTE format('DROP FUNCTION %s', work.function);
  END LOOP;
  RETURN cardinality(tables) > 0;
END $$;

-- A view or function, and all those that it uses now, however indirectly. A view is given by its rule.
CREATE OR REPLACE FUNCTION pgbell.routines_from(start_name name, start_identity text)
RETURNS TABLE (class oid, object oid, written_by xid, tree pg_node_tree)
LANGUAGE plpgsql STABLE ROWS 1 AS $$
#variable_conflict use_column
BEGIN
  RETURN QUERY
  WITH RECURSIVE used (class, object) AS (
    SELECT * FROM (
      SELECT tableoid, oid FROM pg_class WHERE relname = start_name
      UNION ALL
      SELECT tableoid, oid FROM pg_proc WHERE proname = start_name) AS named (class, object)
    WHERE (pg_identify_object(class, object, 0)).identity = start_identity
    UNION
    SELECT further.* FROM used, LATERAL (
      SELECT tableoid, oid FROM pg_rewrite WHERE class = 'pg_class'::regclass AND ev_class = object AND ev_type = '1'
        AND (SELECT relkind FROM pg_class WHERE oid = object) = 'v'  -- a materialised view does not follow its tables
      UNION ALL
      SELECT refclassid, refobjid FROM pg_depend
      WHERE class <> 'pg_class'::regclass AND (classid, objid) = (class, object)
        AND refclassid IN ('pg_class'::regclass, 'pg_proc'::regclass, 'pg_operator'::regclass)) AS further)
  SELECT * FROM used, LATERAL (
    SELECT xmin, ev_action FROM pg_rewrite WHERE tableoid = class AND oid = object
    UNION ALL
    SELECT xmin, prosqlbody FROM pg_proc WHERE tableoid = class AND oid = object) AS stored;
END $$;

-- Changes whenever documents may have changed with no trigger firing: partitions that come and go,
-- rewritten tables, replaced columns, views and functions, renamed enum values, triggers that were turned off.
CREATE OR REPLACE FUNCTION pgbell.signature(of_definition bigint) RETURNS text
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN (
    WITH RECURSIVE captured AS (SELECT * FROM pgbell.captured_table WHERE definition = of_definition),
    used_column AS (
      SELECT attname, attnum, atttypid FROM captured JOIN pg_attribute ON attrelid = relation
      WHERE depth = 0 AND attnum > 0 AND (columns IS NULL OR attname = ANY (columns) OR attgenerated <> '')),
    used_type (type) AS (
      SELECT atttypid FROM used_column
      UNION
      SELECT unnest(ARRAY(SELECT atttypid FROM pg_attribute WHERE attrelid = typrelid AND attnum > 0)
                    || ARRAY(SELECT rngsubtype FROM pg_range WHERE rngtypid = type) || typelem || typbasetype)
      FROM used_type, LATERAL (SELECT * FROM pg_type WHERE oid = type OFFSET 0) AS t),
    fact (fact) AS (
      SELECT concat_ws(' ', relation, relfilenode) FROM captured
      UNION ALL
      SELECT concat_ws(' ', relation, tgname, t.xmin) FROM captured JOIN pg_trigger t ON tgrelid = relation
      WHERE strpos(tgname, 'pgbell_' || of_definition) > 0
      UNION ALL
      SELECT concat_ws(' ', attname, attnum, atttypid) FROM used_column
      UNION ALL
      SELECT concat_ws(' ', type, ARRAY(SELECT enumlabel FROM pg_enum WHERE enumtypid = type ORDER BY oid)) FROM used_type
      UNION ALL
      SELECT concat_ws(' ', object, written_by) FROM pgbell.routine, pgbell.routines_from(name, identity)
      WHERE definition = of_definition)
    SELECT encode(sha256(convert_to(coalesce(string_agg(fact, ',' ORDER BY fact), ''), 'UTF8')), 'hex') FROM fact);
END $$;

-- Stages a reconcile for each definition, or the given one, that may have missed a change.
CREATE OR REPLACE FUNCTION pgbell.inspect(of_definition bigint DEFAULT NULL) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off
SET plan_cache_mode = force_generic_plan SET lock_timeout = '2s' AS $$
DECLARE
  changed record;
  repair text;
BEGIN
  IF NOT EXISTS (SELECT FROM pgbell.canary WHERE written_by = xmin AND server_started = pg_postmaster_start_time()) THEN
    INSERT INTO pgbell.canary (written_by, server_started) VALUES (pg_current_xact_id()::xid, pg_postmaster_start_time())
    ON CONFLICT (only_row) DO UPDATE SET written_by = excluded.written_by, server_started = excluded.server_started;
    UPDATE pgbell.definition SET signature = NULL;
  END IF;
  -- By now a dead sender's last write has landed, perhaps after the tombstone that would have stopped it.
  DELETE FROM pgbell.sender WHERE seen_at < now() - interval '13min';
  IF FOUND THEN
    UPDATE pgbell.definition SET signature = NULL;
  END IF;
  FOR changed IN
    SELECT id FROM pgbell.definition
    WHERE id = coalesce(of_definition, id) AND signature IS DISTINCT FROM pgbell.signature(id) ORDER BY id
  LOOP
    BEGIN
      SET LOCAL lock_timeout = '100ms';
      FOR repair IN SELECT DISTINCT statement FROM pgbell.trigger_work WHERE definition = changed.id AND automatic LOOP
        EXECUTE repair;
      END LOOP;
    EXCEPTION
      WHEN lock_not_available THEN CONTINUE;
      WHEN insufficient_privilege OR duplicate_object THEN NULL;  -- pgbell.status shows what is left
    END;
    SET LOCAL lock_timeout = '2s';
    UPDATE pgbell.definition SET signature = pgbell.signature(id) WHERE id = changed.id;
    IF EXISTS (SELECT FROM pgbell.generation WHERE definition = changed.id AND state <> 'new') THEN
      PERFORM pgbell.stage_reconcile(changed.id);
    END IF;
  END LOOP;
END $$;

REVOKE ALL ON FUNCTION pgbell.capture_truncate, pgbell.attach, pgbell.inspect FROM PUBLIC;

-- The rights that pgbell gave on the application's tables and schemas, which `uninstall` takes back.
CREATE TABLE IF NOT EXISTS pgbell.granted (
  grantee   text,
  relation  regclass,
  on_schema boolean,  -- USAGE on the relation's schema, rather than SELECT on the relation
  PRIMARY KEY (grantee, relation, on_schema)
);

-- Lets a role read a table. A right that it has already is left alone, and so outlives pgbell.
CREATE OR REPLACE PROCEDURE pgbell.grant_reading(relation regclass, grantee text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  schema oid := (SELECT relnamespace FROM pg_class WHERE oid = relation);
BEGIN
  IF NOT has_schema_privilege(grantee, schema, 'USAGE') THEN
    EXECUTE format('GRANT USAGE ON SCHEMA %s TO %I', schema::regnamespace, grantee);
    INSERT INTO pgbell.granted VALUES (grantee, relation, true) ON CONFLICT DO NOTHING;
  END IF;
  IF NOT has_table_privilege(grantee, relation, 'SELECT') THEN
    EXECUTE format('GRANT SELECT ON %s TO %I', relation, grantee);
    INSERT INTO pgbell.granted VALUES (grantee, relation, false) ON CONFLICT DO NOTHING;
  END IF;
END $$;

CREATE OR REPLACE VIEW pgbell.revocation (statement) AS
SELECT CASE WHEN on_schema THEN format('REVOKE USAGE ON SCHEMA %s FROM %I', relnamespace::regnamespace, grantee)
            ELSE format('REVOKE SELECT ON %s FROM %I', relation, grantee) END
FROM pgbell.granted JOIN pg_class c ON c.oid = relation JOIN pg_roles ON rolname = grantee;
