package durable

import (
	"bytes"
	"fmt"
	"log/slog"
	"testing"
	"time"

	"flang/runtime/go/actors/engine"
)

func TestNoValueTooDeepIsCommitted(t *testing.T) {
	t.Parallel()
	code := compile("testdata/depths.flang")
	type job struct {
		what  string
		links int
	}
	for name, c := range map[string]struct {
		jobs           []job
		kept, failures int
	}{
		"the deepest state": {[]job{{"Keep", deepestValue}}, deepestValue, 0},
		"a state":           {[]job{{"Keep", 1}, {"Keep", deepestValue + 1}}, 0, 1},
		"a message":         {[]job{{"Send", deepestValue + 1}}, 0, 1},
		"a timer":           {[]job{{"Delay", deepestValue + 1}}, 0, 1},
		// The third turn waits for room, so the round ends with a state that is not its job's last.
		"a state amid a job": {[]job{{"Send", 0}, {"Keep", deepestValue + 1}, {"Send", 0}, {"Keep", 1}}, 0, 1},
	} {
		program, err := engine.Load(code, "")
		if err != nil {
			t.Fatal(err)
		}
		program.Observe(slog.New(slog.DiscardHandler), false)
		failures := 0
		store := &memoryStore{
			clock: time.UnixMilli(0), nodes: map[string]*storedNode{}, processes: map[string]Row{}, mail: map[string][]Mail{},
			refuses: func(string, bool) bool { return false }, onCommit: func(_ Lease, c Changes) { failures += len(c.Failures) },
		}
		options := Options{Name: "a", Term: time.Hour, Homes: map[*engine.Kind]string{program.KindNamed("Smith"): "a"}}
		options.Workers = 1
		n := New(program, store, options)
		n.now, n.hasEnded = func() time.Time { return store.clock }, waitForJob
		if err := n.acquire(t.Context()); err != nil || n.settle(t.Context()) != nil {
			t.Fatal("the node does not start:", err)
		}
		smith := store.processes["Smith"]
		for _, j := range c.jobs {
			smith.Size, smith.Last = smith.Size+1, smith.Last+1
			body := fmt.Appendf(nil, `{"v":%q,"f":[["links",{"n":"%d"}]]}`, j.what, j.links)
			store.mail["Smith"] = append(store.mail["Smith"], Mail{Process: "Smith", Position: smith.Last, Body: body})
		}
		store.processes["Smith"] = smith
		for range 8 {
			r, err := n.prepare(t.Context())
			if err == nil {
				err = n.commit(t.Context(), r)
			}
			if isLasting(err) {
				t.Fatal(name, err)
			}
		}
		kept := bytes.Count(store.processes["Smith"].State, []byte("Link"))
		if kept != c.kept || failures != c.failures || len(store.waits) > 0 || len(store.mail["Shelf"]) > 0 && len(c.jobs) == 1 {
			t.Errorf("%s: %d links are kept, after %d failures, with %d timers and %d messages",
				name, kept, failures, len(store.waits), len(store.mail["Shelf"]))
		}
	}
}

func waitForJob(j *job) bool {
	<-j.ended
	return true
}
