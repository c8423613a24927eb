package memory

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"flang/runtime/go/actors/engine"
)

func TestTheTableAgreesWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var names table
	names.start()
	known := map[string]*process{}
	for step := range 50_000 {
		name := strconv.Itoa(random.IntN(1 + step/50))
		p := names.find(name)
		switch {
		case p != known[name]:
			t.Fatalf("step %d: %s is %v, want %v", step, name, p, known[name])
		case p == nil:
			known[name] = &process{Process: engine.Process{Name: name}}
			names.add(known[name])
		default:
			names.remove(p)
			delete(known, name)
		}
	}
	all := slices.Collect(names.all)
	if len(all) != len(known) || slices.ContainsFunc(all, func(p *process) bool { return known[p.Name] != p }) {
		t.Errorf("it lists %d processes, and not the %d that are there", len(all), len(known))
	}
}
