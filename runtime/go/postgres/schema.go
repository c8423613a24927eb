package postgres

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"flang/runtime/go/durable"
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
	);`,
}

// migrate also keeps other nodes from joining until the transaction ends.
func migrate(ctx context.Context, tx pgx.Tx) error {
	_, err := tx.Exec(ctx, `
		SELECT pg_advisory_xact_lock(hashtext('flang'));
		CREATE SCHEMA IF NOT EXISTS flang;
		CREATE TABLE IF NOT EXISTS flang.version (version integer PRIMARY KEY)`)
	if err != nil {
		return err
	}
	var version int
	if err := tx.QueryRow(ctx, `SELECT coalesce(max(version), 0) FROM flang.version`).Scan(&version); err != nil {
		return err
	}
	if version > len(migrations) {
		return fmt.Errorf("%w: its schema has version %d, and this flang knows %d", durable.ErrUnusable, version, len(migrations))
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
