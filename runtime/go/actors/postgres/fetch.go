package postgres

import (
	"context"
	"encoding/json"
	"fmt"

	"flang/runtime/go/actors/durable"
	"flang/runtime/go/actors/engine"
)

// turn orders the processes that have mail, as the index of the schema does.
const turn = `greatest(served, paused_until)`

// Fetch is one statement, and so sees one moment. Like Commit it gives up after the lease's term, since
// one connection can stall while another goes on renewing. It reads the head of each kind's queue, so the
// backlog of another node costs nothing.
func (s *Store) Fetch(ctx context.Context, lease durable.Lease, kinds []string) (agenda durable.Agenda, err error) {
	ctx, cancel := context.WithTimeout(ctx, lease.Term)
	defer cancel()
	var memory []byte
	var next float64
	var ready []fetchedProcess
	var waits []fetchedWait
	err = s.single(ctx, into(&agenda.Round, &memory, &next, &agenda.Busy, &ready, &waits), `
		WITH heads AS MATERIALIZED (
			SELECT head.* FROM unnest($2::text[]) AS own (kind), LATERAL (
				SELECT name, kind, state, paused_until, `+turn+` AS turn FROM flang.processes
				WHERE alive AND size > 0 AND kind = own.kind ORDER BY `+turn+` LIMIT $3) head)
		SELECT round, memory,
			least(3600000,
				(SELECT min(due) FROM flang.waits WHERE node = $1 AND owner = '') - `+now+`,
				(SELECT min(paused_until) FROM heads WHERE paused_until > `+now+`) - `+now+`),
			EXISTS (SELECT FROM flang.waits WHERE node > '' AND owner = '') OR
			EXISTS (SELECT FROM flang.waits WHERE node > '' AND owner <> '') OR
			EXISTS (SELECT FROM unnest($6::text[]) AS every (kind), LATERAL (
				SELECT FROM flang.processes WHERE alive AND size > 0 AND kind = every.kind ORDER BY `+turn+` LIMIT 1) head),
			(SELECT json_agg(p) FROM (
				SELECT name, kind, state, (SELECT json_agg(m ORDER BY position) FROM (
					SELECT position, body, sent, `+before("octet_length(body)", "position")+`
					FROM flang.mail WHERE process = name ORDER BY position LIMIT $4) m WHERE before < $7::bigint / $3) AS mail
				FROM (SELECT *, `+before("octet_length(state) + first", "turn")+` FROM (
					SELECT name, kind, state, turn, coalesce(
						(SELECT octet_length(body) FROM flang.mail WHERE process = name ORDER BY position LIMIT 1), 0) AS first
					FROM (SELECT * FROM heads WHERE paused_until <= `+now+` ORDER BY turn LIMIT $3) ready) ready) ready
				WHERE before < $7) p),
			(SELECT json_agg(w ORDER BY due, id) FROM (
				(SELECT *, `+before("octet_length(body)", "due, id")+`
				 FROM flang.waits WHERE node = $1 AND owner = '' AND due <= `+now+` ORDER BY due, id LIMIT $5)
				UNION ALL SELECT *, 0 FROM flang.waits WHERE node = $1 AND owner <> '') w WHERE before < $7)
		FROM flang.nodes WHERE name = $1`,
		lease.Node, kinds, durable.MostProcesses, durable.MostMail, durable.MostTimers, s.kinds, durable.MostBytes)
	if err != nil {
		return agenda, err
	}
	if err := json.Unmarshal(memory, &agenda.Memory); err != nil {
		return agenda, fmt.Errorf("%w: the memory of the node is damaged: %w", durable.ErrUnusable, err)
	}
	agenda.Next = engine.Milliseconds(next)
	for _, p := range ready {
		agenda.Ready = append(agenda.Ready, durable.Row{Name: p.Name, Kind: p.Kind, State: []byte(p.State)})
		for _, m := range p.Mail {
			agenda.Mail = append(agenda.Mail, durable.Mail{Process: p.Name, Position: m.Position, Body: []byte(m.Body), Sent: m.Sent})
		}
	}
	for _, w := range waits {
		agenda.Waits = append(agenda.Waits, durable.Wait{
			ID: w.ID, Pending: engine.Pending{To: w.Addressee, Type: w.Type, HoldsSlot: w.HoldsSlot},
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
