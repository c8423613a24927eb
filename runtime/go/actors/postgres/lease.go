package postgres

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"flang/runtime/go/actors/durable"
)

// reviewPatience is the least time that a node has for the check of one large value.
const reviewPatience = time.Minute

// Acquire implements [durable.Store], as do the methods below. It is one transaction, so a start that is
// refused leaves even the schema's version as it was. Only reaching the server is bounded by the term: the
// rest takes as long as the store is large.
func (s *Store) Acquire(
	ctx context.Context, node, program string, term time.Duration, review func(durable.Contents) (durable.Conversions, error),
) (lease durable.Lease, err error) {
	defer func() { err = judge(err) }()
	reaching, cancel := context.WithTimeout(ctx, term)
	defer cancel()
	// The planner is let free again, for whole tables.
	const scans = `; SET LOCAL enable_seqscan = on; SET LOCAL enable_hashjoin = on`
	tx, err := s.pool.BeginTx(reaching, pgx.TxOptions{BeginQuery: begin + ";" + settings(max(s.patience, reviewPatience)) + scans})
	if err != nil {
		return lease, err
	}
	defer tx.Rollback(ctx) // It does nothing after a commit.
	version, err := versionOf(ctx, tx)
	if err == nil && version > 0 {
		err = checkVacancy(ctx, tx, node, program, version < len(migrations))
	}
	if err == nil {
		err = s.migrate(ctx, tx, version)
	}
	if err == nil {
		err = s.rehome(ctx, tx, node)
	}
	if err == nil {
		err = s.prepareIfDirect(ctx, tx)
	}
	if err != nil {
		return lease, err
	}
	converted, err := review(contents{ctx, tx})
	if err == nil {
		err = convert(ctx, tx, converted)
	}
	if err != nil {
		return lease, err
	}
	// The population is counted again, since processes may have been deleted by hand. The pauses that end are
	// those of senders that wait for this node.
	lease = durable.Lease{Node: node, Term: term}
	err = tx.QueryRow(ctx, `
		WITH woken AS (UPDATE flang.processes SET paused_until = 0 WHERE name = ANY(ARRAY(
			SELECT name FROM flang.processes WHERE alive AND size > 0 AND paused_until > `+now+` FOR UPDATE SKIP LOCKED)))
		INSERT INTO flang.nodes AS n (name, program, incarnation, expires, population) VALUES ($1, $2, 1, clock_timestamp() + $3,
			(SELECT count(*) FROM flang.processes) - (SELECT coalesce(sum(population), 0) FROM flang.nodes WHERE name <> $1))
		ON CONFLICT (name) DO UPDATE
		SET program = $2, incarnation = n.incarnation + 1, expires = excluded.expires, population = excluded.population, away = false
		RETURNING incarnation`, node, program, term).Scan(&lease.Incarnation)
	if err != nil {
		return lease, err
	}
	// A node that is told to stop just now must still learn that it has a lease to give up.
	ending, cancel := context.WithTimeout(context.WithoutCancel(ctx), term)
	defer cancel()
	return lease, tx.Commit(ending)
}

// checkVacancy locks the leases that it reads, and so waits out a round that began just before one ran out.
func checkVacancy(ctx context.Context, tx pgx.Tx, node, program string, isOlder bool) error {
	var isHeld, isForeign bool
	err := tx.QueryRow(ctx, `SELECT
			coalesce(bool_or(name = $1 AND expires > clock_timestamp()), false),
			coalesce(bool_or(name <> $1 AND expires > clock_timestamp()), false)
		FROM (SELECT name, expires FROM flang.nodes WHERE name = $1 OR program <> $2 OR $3 FOR UPDATE) rivals`,
		node, program, isOlder).Scan(&isHeld, &isForeign)
	switch {
	case err != nil:
		return err
	case isForeign && isOlder:
		return fmt.Errorf("%w: a living node runs an older flang; stop every node first", durable.ErrUnusable)
	case isForeign:
		return durable.ErrForeign
	case isHeld:
		return durable.ErrHeld
	}
	return nil
}

// rehome follows a change of program or placement. An order moves with its process, and a timer of a node
// that is no more comes to this one. The waits of a kind that the program lacks belong to no node until it
// returns. The first node of a placement leaves nothing for the rest to move.
func (s *Store) rehome(ctx context.Context, tx pgx.Tx, node string) error {
	const home = `CASE
		WHEN owner <> '' THEN coalesce(($3::text[])[array_position($2::text[], owner_kind)], '')
		WHEN (SELECT kind <> ALL($2) FROM flang.processes WHERE name = addressee) THEN ''
		WHEN node = ANY($3) THEN node ELSE $1 END`
	_, err := tx.Exec(ctx, `UPDATE flang.waits SET node = `+home+` WHERE node <> `+home, node, s.kinds, s.homes)
	return err
}

func (s *Store) Renew(ctx context.Context, lease durable.Lease) (sound []string, err error) {
	err = s.single(ctx, into(&sound), `
		UPDATE flang.nodes SET expires = clock_timestamp() + $3
		WHERE name = $1 AND incarnation = $2 AND expires > clock_timestamp()
		RETURNING ARRAY(SELECT name FROM flang.nodes WHERE away OR expires > clock_timestamp())`,
		lease.Node, lease.Incarnation, lease.Term)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, durable.ErrFenced
	}
	return sound, err
}

func (s *Store) Release(ctx context.Context, lease durable.Lease, isClean bool) error {
	return s.single(ctx, func(pgx.Rows) error { return nil },
		`UPDATE flang.nodes SET expires = clock_timestamp(), away = $3 WHERE name = $1 AND incarnation = $2`,
		lease.Node, lease.Incarnation, isClean)
}
