package postgres

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"

	"github.com/jackc/pgx/v5"

	"flang/runtime/go/actors/durable"
)

type view struct {
	ctx        context.Context
	tx         pgx.Tx
	now        float64
	population int
	living     []string
}

func (v *view) Now() float64    { return v.now }
func (v *view) Population() int { return v.population }

func (v *view) Holds(node string) bool { return slices.Contains(v.living, node) }

func (v *view) Lock(names []string) ([]durable.Row, error)      { return v.lock("name", names) }
func (v *view) LockKinds(kinds []string) ([]durable.Row, error) { return v.lock("kind", kinds) }

// lock goes by name, as every node does, and leaves out the states.
func (v *view) lock(column string, values []string) ([]durable.Row, error) {
	rows, _ := v.tx.Query(v.ctx, `
		SELECT name, kind, '', alive, keyed, size, reserved, last, streak, paused_until
		FROM flang.processes WHERE `+column+` = ANY($1) ORDER BY name FOR UPDATE`, values) // CollectRows has the error.
	return pgx.CollectRows(rows, pgx.RowToStructByPos[durable.Row])
}

// Commit implements [durable.Store]. A plain SELECT of the lease would race with a takeover. No
// renewal can pass that lock, so the round waits only briefly for a row that a paused peer may hold.
func (s *Store) Commit(ctx context.Context, lease durable.Lease, round int64, decide func(durable.View) (durable.Changes, error)) error {
	ctx, cancel := context.WithTimeout(ctx, lease.Term)
	defer cancel()
	patience := strconv.FormatInt((lease.Term / 8).Milliseconds(), 10)
	return judge(pgx.BeginTxFunc(ctx, s.pool, pgx.TxOptions{BeginQuery: begin + ";" + settings(s.patience)}, func(tx pgx.Tx) error {
		v := &view{ctx: ctx, tx: tx}
		var last int64
		err := tx.QueryRow(ctx, `
			SELECT round, `+now+`, (SELECT sum(population)::bigint FROM flang.nodes),
				ARRAY(SELECT name FROM flang.nodes WHERE expires > clock_timestamp()), set_config('lock_timeout', $3, true)
			FROM flang.nodes WHERE name = $1 AND incarnation = $2 AND expires > clock_timestamp() FOR UPDATE`,
			lease.Node, lease.Incarnation, patience).Scan(&last, &v.now, &v.population, &v.living, nil)
		switch {
		case errors.Is(err, pgx.ErrNoRows):
			return durable.ErrFenced
		case err != nil:
			return err
		case last != round:
			return durable.ErrStale
		}
		changes, err := decide(v)
		if err != nil {
			return err
		}
		return tx.SendBatch(ctx, statements(lease.Node, v.now, changes)).Close()
	}))
}

// queue adds one statement for all the items, which it takes as an array for each column.
func queue[T any](batch *pgx.Batch, sql string, items []T, columns func(T) []any) {
	var arrays []any
	for _, item := range items {
		for i, value := range columns(item) {
			if i == len(arrays) {
				arrays = append(arrays, []any{})
			}
			arrays[i] = append(arrays[i].([]any), value)
		}
	}
	if len(items) > 0 {
		batch.Queue(sql, arrays...)
	}
}

func statements(node string, moment float64, c durable.Changes) *pgx.Batch {
	const rows = `unnest($1::text[], $2::text[], $3::text[], $4::boolean[], $5::boolean[], $6::integer[], $7::integer[],
		$8::bigint[], $9::integer[], $10::float8[], $11::float8[]) AS r (` + rowColumns + `, served)`
	row := func(r durable.Row) []any {
		return []any{r.Name, r.Kind, string(r.State), r.Alive, r.Keyed, r.Size, r.Reserved, r.Last, r.Streak, r.PausedUntil, moment}
	}
	memory, _ := json.Marshal(c.Memory) // Its times are finite.
	batch := &pgx.Batch{}
	batch.Queue(`UPDATE flang.nodes SET round = round + 1, memory = $2, population = population + $3
		WHERE name = $1 RETURNING pg_notify('`+channel+`', name)`, node, string(memory), len(c.Born)-len(c.Forgotten))
	queue(batch, `INSERT INTO flang.failures (process, kind, cause, code, reason, ruling, supervisor, state, message, next_state)
		SELECT process, kind, cause, code, reason, ruling, supervisor,
			coalesce(nullif(state, ''), (SELECT state FROM flang.processes WHERE name = process)), nullif(message, ''), nullif(next, '')
		FROM unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::text[], $6::text[], $7::text[], $8::text[], $9::text[], $10::text[])
			AS f (process, kind, cause, code, reason, ruling, supervisor, state, message, next)`,
		c.Failures, func(f durable.Failure) []any {
			return []any{
				f.Process, f.Kind, f.Cause, f.Code, printable(f.Reason), f.Ruling, f.Supervisor,
				string(f.State), string(f.Message), string(f.NextState),
			}
		})
	queue(batch, `DELETE FROM flang.mail m USING unnest($1::text[], $2::bigint[]) AS t (process, position)
		WHERE m.process = t.process AND m.position = t.position`,
		c.Taken, func(m durable.Mail) []any { return []any{m.Process, m.Position} })
	queue(batch, `DELETE FROM flang.processes WHERE name = ANY($1::text[])`, c.Forgotten, func(name string) []any { return []any{name} })
	queue(batch, `INSERT INTO flang.processes (`+rowColumns+`, served) SELECT * FROM `+rows, c.Born, row)
	queue(batch, `UPDATE flang.processes p SET state = coalesce(nullif(r.state, ''), p.state), alive = r.alive, size = r.size,
		reserved = r.reserved, last = r.last, streak = r.streak, paused_until = r.paused_until,
		served = CASE WHEN r.state <> '' OR p.size = 0 THEN r.served ELSE p.served END
		FROM `+rows+` WHERE p.name = r.name`, c.Changed, row)
	queue(batch, `INSERT INTO flang.mail SELECT * FROM unnest($1::text[], $2::bigint[], $3::text[], $4::float8[])`,
		c.Posted, func(m durable.Mail) []any { return []any{m.Process, m.Position, string(m.Body), m.Sent} })
	queue(batch, `DELETE FROM flang.waits WHERE id = ANY($1::bigint[])`, c.Ended, func(id int64) []any { return []any{id} })
	queue(batch, `INSERT INTO flang.waits (node, addressee, type, holds_slot, owner, owner_kind, due, body, takers) SELECT * FROM
		unnest($1::text[], $2::text[], $3::text[], $4::boolean[], $5::text[], $6::text[], $7::float8[], $8::text[], $9::text[])`,
		c.Waits, func(w durable.Wait) []any {
			takers, _ := json.Marshal(w.Takers) // They are strings.
			return []any{node, w.To, w.Type, w.HoldsSlot, w.Owner, w.OwnerKind, w.Due, string(w.Body), string(takers)}
		})
	queue(batch, `INSERT INTO flang.dropped (addressee, reason, body, is_order)
		SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::boolean[])`,
		c.Dropped, func(d durable.Dropped) []any {
			return []any{printable(d.To), printable(d.Reason), string(d.Body), d.IsOrder}
		})
	return batch
}
