package durable

import (
	"context"
	"slices"
)

// settle is the first round. It adds the declared processes that the store lacks, and gives the run's messages.
func (n *Node) settle(ctx context.Context) error {
	strays, err := n.store.Strays(ctx)
	if err != nil {
		return err
	}
	for _, stray := range strays {
		n.telemetry.Log.Warn("kind removed", "kind", stray.Kind, "processes", stray.Processes, "mail", stray.Mail, "waits", stray.Waits)
	}
	agenda, err := n.store.Fetch(ctx, n.lease, nil)
	if err != nil {
		return err
	}
	r := n.newRound(agenda)
	return n.store.Commit(ctx, n.lease, agenda.Round, func(view View) (Changes, error) {
		r.view = view
		for _, kind := range n.program.Kinds {
			if r.Find(kind.Name) == nil {
				r.Create(kind.Name, kind, false)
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
