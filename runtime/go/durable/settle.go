package durable

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"flang/runtime/go/rt"
	"flang/runtime/go/work"
)

// settle is the first round. It converts the stored states that no longer fit, adds the declared
// processes that the store lacks, and gives the run's messages.
func (n *Node) settle(ctx context.Context) error {
	converted := map[string]work.Value{}
	err := n.store.Processes(ctx, n.kinds, func(row Row) error {
		kind := n.program.KindNamed(row.Kind)
		_, err := n.restore(kind, row)
		if err != nil && n.options.Migrations[kind] != "" {
			converted[row.Name], err = n.migrate(kind, row)
		}
		return err
	})
	if err != nil {
		return err
	}
	if err := n.reportStrays(ctx); err != nil {
		return err
	}
	agenda, err := n.store.Fetch(ctx, n.lease, nil)
	if err != nil {
		return err
	}
	r := n.newRound(agenda)
	return n.store.Commit(ctx, n.lease, agenda.Round, func(view View) (Changes, error) {
		r.view = view
		r.lock(slices.Sorted(maps.Keys(converted)))
		for _, kind := range n.program.Kinds {
			if p := r.Find(kind.Name); slices.Contains(r.orphans, kind.Name) || p != nil && p.Kind != kind {
				const taken = "the program declares «%s», and the store has a spawned process of that name"
				return Changes{}, &rt.Failure{Code: "FLANG_STORE", Message: fmt.Sprintf(taken, kind.Name)}
			} else if p == nil {
				r.Bear(kind.Name, kind, false)
			}
		}
		for name, state := range converted {
			if p := r.Find(name); p != nil { // It is nil if the store has failed, and conclude says so.
				p.State = state
			}
		}
		if title := n.options.Title; title != "" && !slices.Contains(r.changes.Memory.Runs, title) {
			r.changes.Memory.Runs = append(r.changes.Memory.Runs, title)
			for _, post := range n.options.Given {
				if p := r.Find(post.To); n.carries(p.Kind) {
					r.Post(p, post.Message)
				}
			}
		}
		return r.conclude()
	})
}

func (n *Node) reportStrays(ctx context.Context) error {
	var declared []string
	for _, kind := range n.program.Kinds {
		declared = append(declared, kind.Name)
	}
	strays, err := n.store.Strays(ctx, declared)
	for _, stray := range strays {
		n.telemetry.Log.Warn("kind removed", "kind", stray.Kind, "processes", stray.Processes, "mail", stray.Mail)
	}
	return err
}

func (n *Node) migrate(kind *work.Kind, row Row) (state work.Value, err error) {
	function := n.options.Migrations[kind]
	data, err := work.ParseTagged(row.State)
	if err == nil {
		data, err = n.program.Call(function, data)
	}
	if err == nil {
		state, err = n.program.Restore(kind, data)
	}
	if err != nil {
		message := fmt.Sprintf("«%s» cannot convert the stored state of «%s», so none is changed: %v", function, row.Name, err)
		return nil, &rt.Failure{Code: "FLANG_STORE", Message: message}
	}
	return state, nil
}
