// Package postgres keeps a program's processes in the schema "flang" of a PostgreSQL database.
package postgres

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"flang/runtime/go/actors/durable"
)

// Store is a [durable.Store].
type Store struct {
	pool *pgxpool.Pool
	sent *counter
	// given is the connection as the URL and the environment describe it.
	given    *pgx.ConnConfig
	patience time.Duration
	// isDirect is set once it is known that no pooler stands in between.
	isDirect atomic.Bool
	// kinds are the program's, and homes has the node of each.
	kinds, homes []string
}

const (
	// now is the database's clock, in milliseconds.
	now        = `(extract(epoch FROM statement_timestamp()) * 1000)::float8`
	rowColumns = `name, kind, state, alive, keyed, size, reserved, last, streak, paused_until`
	channel    = "flang"
)

// Open does not yet connect. A transaction that stands still for patience is ended by the server, or
// a node that is stopped in one would block its successor.
func Open(url string, patience time.Duration, homes map[string]string) (*Store, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil || isMisread(config.ConnConfig) {
		// The error quotes the URL, and cannot always find the password in one that it cannot parse.
		return nil, errors.New("it is not a usable PostgreSQL URL, such as postgres://user@host/database; " +
			"in a password, write @ as %40 and / as %2F")
	}
	s := &Store{sent: new(counter), given: config.ConnConfig.Copy(), patience: patience, kinds: slices.Sorted(maps.Keys(homes))}
	for _, kind := range s.kinds {
		s.homes = append(s.homes, homes[kind])
	}
	c := config.ConnConfig
	maps.DeleteFunc(c.RuntimeParams, func(name, _ string) bool { return strings.EqualFold(name, "client_encoding") })
	c.RuntimeParams["client_encoding"] = "UTF8"
	// A pooler may give each transaction another session, which has no prepared statement of ours, and may
	// have somebody's LISTEN, whose notifications pgx would otherwise keep for ever.
	c.DefaultQueryExecMode, c.DescriptionCacheCapacity, c.StatementCacheCapacity = pgx.QueryExecModeCacheDescribe, 64, 64
	c.OnNotification = func(*pgconn.PgConn, *pgconn.Notification) {}
	config.BeforeConnect = func(_ context.Context, c *pgx.ConnConfig) error {
		if s.isDirect.Load() {
			c.DefaultQueryExecMode = pgx.QueryExecModeCacheStatement
		}
		return nil
	}
	c.Tracer, config.MaxConns = s.sent, max(config.MaxConns, 5)
	s.pool, err = pgxpool.NewWithConfig(context.Background(), config)
	return s, err
}

// prepareIfDirect turns to prepared statements, which halve the server's work, if the session is the node's
// own. A pooler greets its client with a process id of its own making.
func (s *Store) prepareIfDirect(ctx context.Context, tx pgx.Tx) error {
	var backend uint32
	err := tx.QueryRow(ctx, `SELECT pg_backend_pid()`).Scan(&backend)
	if err == nil && backend == tx.Conn().PgConn().PID() && !s.isDirect.Swap(true) {
		s.pool.Reset()
	}
	return err
}

// isMisread tells whether the end of a password has been taken for the host or the database, which every
// failure to connect would name.
func isMisread(c *pgx.ConnConfig) bool {
	_, afterAt, _ := strings.Cut(c.Database, "@")
	return strings.LastIndex(c.Host, "@") > 0 && !strings.HasPrefix(c.Host, "/") || strings.Contains(afterAt, "/")
}

// Close ends every connection, but does not wait long for a server that has stalled.
func (s *Store) Close() {
	closed := make(chan struct{})
	go func() {
		s.pool.Close()
		close(closed)
	}()
	select {
	case <-closed:
	case <-time.After(time.Second):
	}
}

// judge marks the errors that no retry will cure: a wrong login, database, privilege, encoding or schema.
func judge(err error) error {
	if fault, ok := errors.AsType[*pgconn.PgError](err); ok {
		if slices.Contains([]string{"0A", "22", "28", "3D", "42", "54"}, fault.Code[:2]) {
			return fmt.Errorf("%w: %w", durable.ErrUnusable, err)
		}
	}
	return err
}

// begin starts every transaction, and sets all that the node relies on, whatever the database, the role or
// the URL has set. Nothing is set for a session, which a pooler may refuse or give to another client.
const begin = `BEGIN ISOLATION LEVEL READ COMMITTED`

// settings follow begin. Every setting of synchronous_commit but "off" waits for the local disk. The
// planner is held to the indexes, since a backlog grows faster than the statistics that would tell of it.
func settings(patience time.Duration) string {
	return fmt.Sprintf(`SELECT
		set_config('synchronous_commit', coalesce(nullif(current_setting('synchronous_commit'), 'off'), 'on'), true),
		set_config('idle_in_transaction_session_timeout', '%d', true),
		count(set_config(name, value, true)) FROM (VALUES
			('search_path', 'pg_catalog'), ('extra_float_digits', '3'), ('statement_timeout', '0'), ('lock_timeout', '0'),
			('enable_indexscan', 'on'), ('enable_nestloop', 'on'), ('enable_seqscan', 'off'), ('enable_bitmapscan', 'off'),
			('enable_hashjoin', 'off'), ('enable_mergejoin', 'off'), ('jit', 'off'), ('max_parallel_workers_per_gather', '0')
		) AS wanted (name, value)`, min(patience.Milliseconds(), math.MaxInt32))
}

// single makes a transaction of one statement, in one exchange with the server.
func (s *Store) single(ctx context.Context, read func(pgx.Rows) error, sql string, args ...any) error {
	batch := &pgx.Batch{}
	batch.Queue(begin)
	batch.Queue(settings(s.patience))
	batch.Queue(sql, args...).Query(read)
	batch.Queue("COMMIT")
	return judge(s.pool.SendBatch(ctx, batch).Close())
}

// into reads the one row of a statement, or fails with pgx.ErrNoRows.
func into(values ...any) func(pgx.Rows) error {
	return func(rows pgx.Rows) error {
		_, err := pgx.CollectOneRow(rows, func(row pgx.CollectableRow) (any, error) { return nil, row.Scan(values...) })
		return err
	}
}

// eachRow reads rows as they come, so that they need not all fit in memory.
func eachRow[T any](rows pgx.Rows, each func(T) error) error {
	defer rows.Close()
	for rows.Next() {
		row, err := pgx.RowToStructByPos[T](rows)
		if err == nil {
			err = each(row)
		}
		if err != nil {
			return err
		}
	}
	return rows.Err()
}

const processesByName = `SELECT ` + rowColumns + ` FROM flang.processes WHERE name = ANY($1)`

// Named implements [durable.Store], as do the methods below.
func (s *Store) Named(ctx context.Context, names []string, each func(durable.Row) error) error {
	return s.single(ctx, func(rows pgx.Rows) error { return eachRow(rows, each) }, processesByName, names)
}

func (s *Store) Strays(ctx context.Context) (strays []durable.Stray, err error) {
	err = s.single(ctx, func(rows pgx.Rows) (err error) {
		strays, err = pgx.CollectRows(rows, pgx.RowToStructByPos[durable.Stray])
		return err
	}, `SELECT kind, count(*), sum(size), (
			SELECT count(*) FROM flang.waits w WHERE node = '' AND p.kind = coalesce(
				nullif(owner_kind, ''), (SELECT kind FROM flang.processes WHERE name = w.addressee)))
		FROM flang.processes p WHERE kind <> ALL($1) GROUP BY kind ORDER BY kind`, s.kinds)
	return strays, err
}

// Prune goes in small transactions, which hold up no vacuum.
func (s *Store) Prune(ctx context.Context, age time.Duration) (err error) {
	const most = 10_000
	for _, table := range []string{"flang.dropped", "flang.failures"} {
		for count := most; count == most && err == nil; {
			err = s.single(ctx, into(&count), `WITH gone AS (DELETE FROM `+table+` WHERE id = ANY(ARRAY(
				SELECT id FROM `+table+` WHERE at < now() - $1::interval LIMIT $2)) RETURNING id) SELECT count(*) FROM gone`, age, most)
		}
	}
	return err
}

// Listen hears nothing through a pooler in transaction mode, and the node then finds its work by polling.
func (s *Store) Listen(ctx context.Context, node string, wake func()) error {
	config := s.pool.Config().ConnConfig
	config.OnNotification = nil
	connection, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return err
	}
	defer connection.Close(ctx)
	if _, err := connection.Exec(ctx, "LISTEN "+channel); err != nil {
		return err
	}
	for wake(); ; {
		notification, err := connection.WaitForNotification(ctx)
		if err != nil {
			return err
		} else if notification.Payload != node {
			wake()
		}
	}
}

// printable spells a text that a column must hold whatever is in it.
func printable(text string) string { return strings.ReplaceAll(text, "\x00", `\0`) }
