package postgres

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"flang/runtime/go/actors/durable"
)

// migrations take the schema from each version to the next. A released one is never changed.
var migrations = []string{`
	CREATE TABLE flang.nodes (
		name        text PRIMARY KEY,
		program     text NOT NULL,
		incarnation bigint NOT NULL,
		expires     timestamptz NOT NULL,
		round       bigint NOT NULL DEFAULT 0,
		population  bigint NOT NULL DEFAULT 0,
		memory      text NOT NULL DEFAULT '{}'
	);
	CREATE TABLE flang.processes (
		name         text PRIMARY KEY,
		kind         text NOT NULL,
		state        text NOT NULL,
		alive        boolean NOT NULL,
		keyed        boolean NOT NULL,
		size         integer NOT NULL,
		reserved     integer NOT NULL,
		last         bigint NOT NULL,
		streak       integer NOT NULL,
		paused_until float8 NOT NULL,
		served       float8 NOT NULL DEFAULT 0
	);
	CREATE INDEX ON flang.processes (served) WHERE alive AND size > 0;
	CREATE TABLE flang.mail (
		process  text NOT NULL,
		position bigint NOT NULL,
		body     text NOT NULL,
		sent     float8 NOT NULL,
		PRIMARY KEY (process, position)
	);
	CREATE TABLE flang.waits (
		id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
		node       text NOT NULL,
		addressee  text NOT NULL,
		type       text NOT NULL,
		holds_slot boolean NOT NULL,
		owner      text NOT NULL,
		owner_kind text NOT NULL,
		due        float8 NOT NULL,
		body       text NOT NULL
	);
	CREATE INDEX ON flang.waits (node, due) WHERE owner = '';
	CREATE INDEX ON flang.waits (node) WHERE owner <> '';
	CREATE TABLE flang.dropped (
		at        timestamptz NOT NULL DEFAULT now(),
		addressee text NOT NULL,
		reason    text NOT NULL,
		body      text NOT NULL
	);`, `
	ALTER TABLE flang.nodes ADD away boolean NOT NULL DEFAULT false;
	UPDATE flang.nodes SET away = true;
	DROP INDEX flang.processes_served_idx;
	CREATE INDEX processes_turn_idx ON flang.processes (kind, greatest(served, paused_until)) WHERE alive AND size > 0;
	CREATE INDEX processes_kind_idx ON flang.processes (kind);
	ALTER TABLE flang.waits ADD takers text NOT NULL DEFAULT '[]';
	UPDATE flang.waits SET takers = coalesce(
		(SELECT json_build_array(kind) FROM flang.processes WHERE name = addressee),
		(SELECT json_agg(name ORDER BY name) FROM flang.processes WHERE name = kind), '[]')::text
	WHERE addressee <> '';
	ALTER TABLE flang.dropped
		ADD id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
		ADD is_order boolean NOT NULL DEFAULT false;
	CREATE INDEX ON flang.dropped (at);
	CREATE TABLE flang.failures (
		id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
		at         timestamptz NOT NULL DEFAULT now(),
		process    text NOT NULL,
		kind       text NOT NULL,
		cause      text NOT NULL,
		code       text NOT NULL,
		reason     text NOT NULL,
		ruling     text NOT NULL,
		supervisor text NOT NULL,
		state      text,
		message    text,
		next_state text
	);
	CREATE INDEX ON flang.failures (at);`,
}

// versionOf is 0 for a database that is yet to be set up. It creates only what is missing, since even
// IF NOT EXISTS needs the right to create. Other nodes wait to join until the transaction ends.
func versionOf(ctx context.Context, tx pgx.Tx) (version int, err error) {
	if _, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock(hashtext('flang'))`); err != nil {
		return 0, err
	}
	var encoding string
	var hasSchema, hasTable bool
	err = tx.QueryRow(ctx, `SELECT current_setting('server_encoding'), EXISTS (SELECT FROM pg_namespace WHERE nspname = 'flang'),
		EXISTS (SELECT FROM pg_tables WHERE schemaname = 'flang' AND tablename = 'version')`).Scan(&encoding, &hasSchema, &hasTable)
	const table = `CREATE TABLE flang.version (version integer PRIMARY KEY)`
	switch {
	case err != nil:
	case encoding != "UTF8" && encoding != "SQL_ASCII": // The second keeps whatever bytes it is given.
		err = fmt.Errorf("%w: the database's encoding is %s, which cannot hold every text; use one with the encoding UTF8",
			durable.ErrUnusable, encoding)
	case !hasSchema:
		_, err = tx.Exec(ctx, `CREATE SCHEMA flang;`+table)
	case !hasTable:
		_, err = tx.Exec(ctx, table)
	default:
		err = tx.QueryRow(ctx, `SELECT coalesce(max(version), 0) FROM flang.version`).Scan(&version)
	}
	if version > len(migrations) {
		err = fmt.Errorf("%w: its schema has version %d, and this flang knows %d", durable.ErrUnusable, version, len(migrations))
	}
	return version, err
}

func (s *Store) migrate(ctx context.Context, tx pgx.Tx, version int) error {
	if version == 1 {
		if err := s.mendTexts(ctx, tx); err != nil {
			return err
		}
	}
	for ; version < len(migrations); version++ {
		if _, err := tx.Exec(ctx, migrations[version]); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, `INSERT INTO flang.version VALUES ($1)`, version+1); err != nil {
			return err
		}
	}
	return nil
}

// mendTexts undoes a conversion that version 1 suffered: its nodes sent UTF-8 under whatever
// client_encoding their sessions began with. A text that cannot have come about that way is left alone.
func (s *Store) mendTexts(ctx context.Context, tx pgx.Tx) error {
	session, err := pgx.ConnectConfig(ctx, s.given)
	if err != nil {
		return err
	}
	defer session.Close(ctx)
	client := session.PgConn().ParameterStatus("client_encoding")
	if client == "UTF8" || client == "SQL_ASCII" || session.PgConn().ParameterStatus("server_encoding") != "UTF8" {
		return nil
	}
	if _, err := tx.Exec(ctx, `SELECT set_config('flang.sent_as', $1, true)`, client); err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `
		CREATE FUNCTION flang.mended(garbled text) RETURNS text LANGUAGE plpgsql AS $$ BEGIN
			RETURN convert_from(convert_to(garbled, current_setting('flang.sent_as')), 'UTF8');
		EXCEPTION WHEN character_not_in_repertoire OR untranslatable_character THEN
			RETURN garbled;
		END $$;
		UPDATE flang.nodes SET name = flang.mended(name), memory = flang.mended(memory);
		UPDATE flang.processes SET name = flang.mended(name), kind = flang.mended(kind), state = flang.mended(state);
		UPDATE flang.mail SET process = flang.mended(process), body = flang.mended(body);
		UPDATE flang.waits SET node = flang.mended(node), addressee = flang.mended(addressee), owner = flang.mended(owner),
			owner_kind = flang.mended(owner_kind), body = flang.mended(body);
		UPDATE flang.dropped SET addressee = flang.mended(addressee), reason = flang.mended(reason), body = flang.mended(body);
		DROP FUNCTION flang.mended`)
	return err
}
