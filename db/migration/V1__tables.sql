-- Every migration here can be applied twice, so that `pgbell migrate --sql` suits any tool.
-- Flyway has made the schema already, and would log the notice of IF NOT EXISTS as a warning.
DO $$ BEGIN
  IF to_regnamespace('pgbell') IS NULL THEN
    CREATE SCHEMA pgbell;
  END IF;
END $$;

CREATE TABLE IF NOT EXISTS pgbell.installation (
  only_row       boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  format         integer NOT NULL,                         -- a release refuses a higher one than it knows
  owner          uuid NOT NULL DEFAULT gen_random_uuid(),  -- marks the indices that this database fills
  server_started timestamptz NOT NULL DEFAULT pg_postmaster_start_time(),  -- the last run known to be no copy
  addresses      text[] NOT NULL DEFAULT '{}'  -- where gateways have reached such runs
);
INSERT INTO pgbell.installation (format) VALUES (1) ON CONFLICT DO NOTHING;

-- What an index holds. A plan contains SQL that gateways run, so only migrations write it.
CREATE TABLE IF NOT EXISTS pgbell.definition (
  id         bigint PRIMARY KEY,  -- a hash of the plan
  index_name text NOT NULL,
  plan       json NOT NULL,
  wanted     boolean NOT NULL DEFAULT true,  -- whether the file that was last migrated has it
  signature  text                            -- of the catalogue, when it was last inspected
);

-- The tables whose changes reach a definition's documents.
CREATE TABLE IF NOT EXISTS pgbell.capture (
  definition     bigint REFERENCES pgbell.definition ON DELETE CASCADE,
  source         integer,
  schema_name    text NOT NULL,
  table_name     text NOT NULL,
  columns        text[],  -- null for all
  version_column text,
  PRIMARY KEY (definition, source)
);

-- The views and functions that a definition names.
CREATE TABLE IF NOT EXISTS pgbell.routine (
  definition bigint REFERENCES pgbell.definition ON DELETE CASCADE,
  name       name NOT NULL,
  identity   text,  -- as pg_identify_object gives it
  PRIMARY KEY (definition, identity)
);

-- One physical index behind an index name.
CREATE TABLE IF NOT EXISTS pgbell.generation (
  id             integer PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
  definition     bigint NOT NULL REFERENCES pgbell.definition,
  index_name     text NOT NULL,
  number         integer NOT NULL,
  state          text NOT NULL DEFAULT 'new' CHECK (state IN ('new', 'loading', 'ready')),
  serving        boolean NOT NULL DEFAULT false,
  has_served     boolean NOT NULL DEFAULT false,
  takes_over     boolean NOT NULL,           -- whether gateways swap the alias once it is ready
  identity       text,                       -- the sink's, which changes if the index is replaced
  version_offset bigint NOT NULL DEFAULT 2,  -- added to every version; even, and only grows
  rate           integer,                    -- the most documents to load in a second
  loaded         bigint NOT NULL DEFAULT 0,
  expected       bigint NOT NULL DEFAULT 0,
  problem        text,                       -- why delivery last failed
  problem_passes boolean NOT NULL DEFAULT false,
  problem_at     timestamptz,
  obstacle       text,                       -- why upkeep last failed
  verified_at    timestamptz,
  verify_found   bigint,
  UNIQUE (index_name, number)
);

-- References: rows to look at again. The key is the order in which each queue is drained. It uses
-- no sequence, because nextval in a trigger would change the application's lastval().
CREATE TABLE IF NOT EXISTS pgbell.staging (
  definition bigint,
  not_before timestamptz DEFAULT clock_timestamp(),
  origin     xid8 NOT NULL DEFAULT pg_current_xact_id(),  -- the transaction that caused it
  id         uuid DEFAULT gen_random_uuid(),
  generation integer DEFAULT 0,   -- 0 for every generation of the definition
  lane       smallint DEFAULT 0,  -- 0 changes, 1 bulk, 2 load, 3 second looks, 4 reconcile
  source     smallint NOT NULL DEFAULT 0,
  version    bigint,              -- the version of the delete, if the row is gone
  kind       text NOT NULL DEFAULT 'rows',
  keys       text[],
  PRIMARY KEY (definition, generation, lane, not_before, id)
) WITH (
  autovacuum_vacuum_scale_factor = 0.01,
  autovacuum_vacuum_threshold = 10000,
  vacuum_truncate = false  -- giving space back takes a lock that writers would wait for
);

-- Documents that could not be delivered.
CREATE TABLE IF NOT EXISTS pgbell.parked (
  generation integer REFERENCES pgbell.generation ON DELETE CASCADE,
  id_hash    bytea,  -- an id can be parked for being too long to index
  id         text NOT NULL,
  version    bigint NOT NULL,
  reason     text NOT NULL,
  parked_at  timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (generation, id_hash)
);

-- The processes that deliver. One that dies may leave a write on its way, which nobody knows of.
CREATE TABLE IF NOT EXISTS pgbell.sender (
  id      uuid PRIMARY KEY,
  seen_at timestamptz NOT NULL DEFAULT now()
);

-- How far each polled column has been read.
CREATE TABLE IF NOT EXISTS pgbell.poll_mark (
  index_name    text,
  polled_column text,
  settled       timestamptz NOT NULL,  -- values up to here are done with
  pending       timestamptz NOT NULL,  -- up to here they wait for a second look, for late commits
  pending_since timestamptz NOT NULL,
  looked_again  boolean NOT NULL,
  latest        timestamptz NOT NULL,  -- up to here they have had their first
  polled_at     timestamptz NOT NULL,
  PRIMARY KEY (index_name, polled_column)
);

-- Why a poll or a Kafka feed is failing.
CREATE TABLE IF NOT EXISTS pgbell.feed_problem (
  index_name text,
  feed       text,
  problem    text NOT NULL,
  seen_at    timestamptz NOT NULL,
  PRIMARY KEY (index_name, feed)
);

-- Shows that no commit was lost. A crash or a promotion empties it, a restored dump gives the row
-- another xmin, and a restored copy of the files has to be started.
CREATE UNLOGGED TABLE IF NOT EXISTS pgbell.canary (
  only_row       boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  written_by     xid NOT NULL,
  server_started timestamptz NOT NULL
);
