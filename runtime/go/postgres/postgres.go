// Package postgres keeps a program's processes in the schema "flang" of a PostgreSQL database.
package postgres

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"flang/runtime/go/durable"
	"flang/runtime/go/work"
)

// Store is a [durable.Store].
type Store struct {
	pool *pgxpool.Pool
	sent *counter
	// homes has the node of each kind.
	homes map[string]string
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
	config.ConnConfig.RuntimeParams["idle_in_transaction_session_timeout"] = strconv.FormatInt(patience.Milliseconds(), 10)
	config.ConnConfig.RuntimeParams["default_transaction_isolation"] = "read committed"
	config.MaxConns = max(config.MaxConns, 4)
	sent := new(counter)
	config.ConnConfig.Tracer = sent
	pool, err := pgxpool.NewWithConfig(context.Background(), config)
	return &Store{pool, sent, homes}, err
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

// judge marks the errors that no retry will cure: a wrong login, database, privilege or schema.
func judge(err error) error {
	if fault, ok := errors.AsType[*pgconn.PgError](err); ok {
		if class := fault.Code[:2]; class == "28" || class == "3D" || class == "42" || class == "22" || class == "54" {
			return fmt.Errorf("%w: %w", durable.ErrUnusable, err)
		}
	}
	return err
}

// Acquire implements [durable.Store], as do the methods below.
func (s *Store) Acquire(ctx context.Context, node, program string, term time.Duration) (durable.Lease, error) {
	lease := durable.Lease{Node: node, Term: term}
	err := pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		if err := migrate(ctx, tx); err != nil {
			return err
		}
		// The lock waits out a round that a foreign node began just before its lease ran out.
		var isForeign bool
		err := tx.QueryRow(ctx, `SELECT coalesce(bool_or(expires > clock_timestamp()), false) FROM (
			SELECT expires FROM flang.nodes WHERE name <> $1 AND program <> $2 FOR UPDATE) others`,
			node, program).Scan(&isForeign)
		if err != nil {
			return err
		} else if isForeign {
			return durable.ErrForeign
		}
		err = tx.QueryRow(ctx, `
			INSERT INTO flang.nodes AS n (name, program, incarnation, expires) VALUES ($1, $2, 1, clock_timestamp() + $3)
			ON CONFLICT (name) DO UPDATE
			SET program = $2, incarnation = n.incarnation + 1, expires = clock_timestamp() + $3
			WHERE n.expires <= clock_timestamp()
			RETURNING incarnation`, node, program, term).Scan(&lease.Incarnation)
		if errors.Is(err, pgx.ErrNoRows) {
			return durable.ErrHeld
		} else if err != nil {
			return err
		}
		return s.rehome(ctx, tx, node)
	})
	return lease, judge(err)
}

// rehome follows a change of placement. An order moves with its process, and any other wait of a node
// that is no more comes to this one. The first node of a placement leaves nothing for the rest to move.
func (s *Store) rehome(ctx context.Context, tx pgx.Tx, node string) error {
	const home = `coalesce($2::jsonb ->> owner_kind, CASE WHEN node = ANY($3::text[]) THEN node ELSE $1 END)`
	_, err := tx.Exec(ctx, `UPDATE flang.waits SET node = `+home+` WHERE node <> `+home,
		node, s.homes, slices.Collect(maps.Values(s.homes)))
	return err
}

func (s *Store) Renew(ctx context.Context, lease durable.Lease) (living []string, err error) {
	err = s.pool.QueryRow(ctx, `
		UPDATE flang.nodes SET expires = clock_timestamp() + $3
		WHERE name = $1 AND incarnation = $2 AND expires > clock_timestamp()
		RETURNING ARRAY(SELECT name FROM flang.nodes WHERE expires > clock_timestamp())`,
		lease.Node, lease.Incarnation, lease.Term).Scan(&living)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, durable.ErrFenced
	}
	return living, judge(err)
}

func (s *Store) Release(ctx context.Context, lease durable.Lease) error {
	ctx, cancel := context.WithTimeout(ctx, lease.Term/4)
	defer cancel()
	_, err := s.pool.Exec(ctx, `UPDATE flang.nodes SET expires = clock_timestamp() WHERE name = $1 AND incarnation = $2`,
		lease.Node, lease.Incarnation)
	return err
}

// Fetch is one statement, and so sees one moment. Like Commit it gives up after the lease's term, since
// one connection can stall while another goes on renewing.
func (s *Store) Fetch(ctx context.Context, lease durable.Lease, kinds []string) (agenda durable.Agenda, err error) {
	ctx, cancel := context.WithTimeout(ctx, lease.Term)
	defer cancel()
	var memory []byte
	var next float64
	var ready []fetchedProcess
	var waits []fetchedWait
	err = s.pool.QueryRow(ctx, `
		SELECT round, memory,
			least(3600000,
				(SELECT min(due) FROM flang.waits WHERE node = $1 AND owner = '') - `+now+`,
				(SELECT min(paused_until) FROM flang.processes
				 WHERE alive AND size > 0 AND kind = ANY($2) AND paused_until > `+now+`) - `+now+`),
			EXISTS (SELECT FROM flang.waits) OR EXISTS (SELECT FROM flang.processes WHERE alive AND size > 0 AND kind = ANY($6)),
			(SELECT json_agg(p) FROM (
				SELECT name, kind, state, (SELECT json_agg(m ORDER BY position) FROM (
					SELECT position, body, sent, `+before("octet_length(body)", "position")+`
					FROM flang.mail WHERE process = name ORDER BY position LIMIT $4) m WHERE before < $7::bigint / $3) AS mail
				FROM (SELECT *, `+before("octet_length(state) + first", "served")+` FROM (
					SELECT name, kind, state, served, coalesce(
						(SELECT octet_length(body) FROM flang.mail WHERE process = name ORDER BY position LIMIT 1), 0) AS first
					FROM flang.processes WHERE alive AND size > 0 AND kind = ANY($2) AND paused_until <= `+now+`
					ORDER BY served LIMIT $3) ready) ready
				WHERE before < $7) p),
			(SELECT json_agg(w ORDER BY due, id) FROM (
				(SELECT *, `+before("octet_length(body)", "due, id")+`
				 FROM flang.waits WHERE node = $1 AND owner = '' AND due <= `+now+` ORDER BY due, id LIMIT $5)
				UNION ALL SELECT *, 0 FROM flang.waits WHERE node = $1 AND owner <> '') w WHERE before < $7)
		FROM flang.nodes WHERE name = $1`,
		lease.Node, kinds, durable.MostProcesses, durable.MostMail, durable.MostTimers,
		slices.Sorted(maps.Keys(s.homes)), durable.MostBytes,
	).Scan(&agenda.Round, &memory, &next, &agenda.Busy, &ready, &waits)
	if err != nil {
		return agenda, judge(err)
	}
	if err := json.Unmarshal(memory, &agenda.Memory); err != nil {
		return agenda, fmt.Errorf("%w: the memory of the node is damaged: %w", durable.ErrUnusable, err)
	}
	agenda.Next = work.Milliseconds(next)
	for _, p := range ready {
		agenda.Ready = append(agenda.Ready, durable.Row{Name: p.Name, Kind: p.Kind, State: []byte(p.State)})
		for _, m := range p.Mail {
			agenda.Mail = append(agenda.Mail, durable.Mail{Process: p.Name, Position: m.Position, Body: []byte(m.Body), Sent: m.Sent})
		}
	}
	for _, w := range waits {
		agenda.Waits = append(agenda.Waits, durable.Wait{
			ID: w.ID, Letter: work.Letter{To: w.Addressee, Type: w.Type, HoldsSlot: w.HoldsSlot},
			Owner: w.Owner, OwnerKind: w.OwnerKind, Due: w.Due, Body: []byte(w.Body),
		})
	}
	return agenda, nil
}

// before is a column with the size of the rows before this one. PostgreSQL makes no value of over 1 GB.
func before(size, order string) string {
	return `sum(` + size + `) OVER (ORDER BY ` + order + ` ROWS UNBOUNDED PRECEDING) - (` + size + `) AS before`
}

type fetchedProcess struct {
	Name, Kind, State string
	Mail              []struct {
		Position int64
		Body     string
		Sent     float64
	}
}

type fetchedWait struct {
	ID                           int64
	Addressee, Type, Owner, Body string
	HoldsSlot                    bool   `json:"holds_slot"`
	OwnerKind                    string `json:"owner_kind"`
	Due                          float64
}

func (s *Store) Processes(ctx context.Context, kinds []string, each func(durable.Row) error) error {
	rows, _ := s.pool.Query(ctx, `SELECT `+rowColumns+` FROM flang.processes WHERE kind = ANY($1)`, kinds) // Err has it.
	defer rows.Close()
	for rows.Next() {
		row, err := pgx.RowToStructByPos[durable.Row](rows)
		if err == nil {
			err = each(row)
		}
		if err != nil {
			return err
		}
	}
	return judge(rows.Err())
}

func (s *Store) Strays(ctx context.Context, kinds []string) ([]durable.Stray, error) {
	rows, _ := s.pool.Query(ctx, `SELECT kind, count(*), sum(size) FROM flang.processes WHERE kind <> ALL($1)
		GROUP BY kind ORDER BY kind`, kinds) // CollectRows has the error.
	strays, err := pgx.CollectRows(rows, pgx.RowToStructByPos[durable.Stray])
	return strays, judge(err)
}

func (s *Store) Listen(ctx context.Context, node string, wake func()) error {
	connection, err := pgx.ConnectConfig(ctx, s.pool.Config().ConnConfig)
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
