package postgres

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"flang/runtime/go/actors/durable"
)

// contents are [durable.Contents]. The error of a query comes with its rows.
type contents struct {
	ctx context.Context
	tx  pgx.Tx
}

func (c contents) Named(names []string, each func(durable.Row) error) error {
	rows, _ := c.tx.Query(c.ctx, processesByName, names)
	return eachRow(rows, each)
}

func (c contents) Processes(kinds []string, each func(durable.Row) error) error {
	rows, _ := c.tx.Query(c.ctx, `SELECT `+rowColumns+` FROM flang.processes WHERE kind = ANY($1)`, kinds)
	return eachRow(rows, each)
}

func (c contents) Mail(kinds []string, each func(string, durable.Mail) error) error {
	var kind string
	var m durable.Mail
	rows, _ := c.tx.Query(c.ctx, `SELECT kind, process, position, body
		FROM flang.mail JOIN flang.processes ON name = process WHERE kind = ANY($1)`, kinds)
	_, err := pgx.ForEachRow(rows, []any{&kind, &m.Process, &m.Position, &m.Body}, func() error { return each(kind, m) })
	return err
}

func (c contents) Waits(each func(string, durable.Wait) error) error {
	var kind string
	var w durable.Wait
	rows, _ := c.tx.Query(c.ctx, `SELECT coalesce(kind, ''), id, addressee, owner, owner_kind, body, takers::json
		FROM flang.waits LEFT JOIN flang.processes ON name = addressee`)
	columns := []any{&kind, &w.ID, &w.To, &w.Owner, &w.OwnerKind, &w.Body, &w.Takers}
	_, err := pgx.ForEachRow(rows, columns, func() error { return each(kind, w) })
	return err
}

func convert(ctx context.Context, tx pgx.Tx, c durable.Conversions) error {
	const rowsAtOnce = 1000
	batch := &pgx.Batch{}
	for rows := range slices.Chunk(c.States, rowsAtOnce) {
		queue(batch, `UPDATE flang.processes p SET state = c.state FROM unnest($1::text[], $2::text[]) AS c (name, state)
			WHERE p.name = c.name`, rows, func(r durable.Row) []any { return []any{r.Name, string(r.State)} })
	}
	for mail := range slices.Chunk(c.Mail, rowsAtOnce) {
		queue(batch, `UPDATE flang.mail m SET body = c.body FROM unnest($1::text[], $2::bigint[], $3::text[]) AS c (process, position, body)
			WHERE m.process = c.process AND m.position = c.position`,
			mail, func(m durable.Mail) []any { return []any{m.Process, m.Position, string(m.Body)} })
	}
	for timers := range slices.Chunk(c.Timers, rowsAtOnce) {
		queue(batch, `UPDATE flang.waits w SET body = c.body FROM unnest($1::bigint[], $2::text[]) AS c (id, body) WHERE w.id = c.id`,
			timers, func(w durable.Wait) []any { return []any{w.ID, string(w.Body)} })
	}
	return tx.SendBatch(ctx, batch).Close()
}
