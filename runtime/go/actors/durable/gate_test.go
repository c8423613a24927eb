package durable

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"flang/base/source"
	"flang/internal/vm"
	"flang/runtime/go/actors/engine"
	"flang/runtime/go/rt"
	"flang/stage1"
)

const (
	gateCases = 18
	// Faults come in the first steps of a case. It then runs until it is quiet.
	faultySteps = 10_000
	gateTerm    = 20 * time.Second
	numbers     = 120
)

var homes = map[string]string{
	"Source": "a", "Flaky": "a", "Fragile": "a", "Sibling": "a",
	"Relay": "b", "Guest": "b", "Tally": "b", "Sink": "c", "Answers": "c",
}

// rareStates are those that the cases must reach between them.
var rareStates = []string{
	"node killed", "commit of unknown result", "stale lease refused", "fenced itself", "lease held",
	"order performed again", "hung order", "pushed back", "set aside", "FLANG_LINK_DOWN", "FLANG_STOPPED", "back-off",
	"long turn",
}

var gateCode = sync.OnceValue(func() rt.Program { return compile("../../../../tests/testdata/work/gate.flang") })

func compile(path string) rt.Program {
	disk, err := source.NewDisk()
	input := stage1.Input{Disk: disk, Entries: []string{path}}
	image, found, emitErr := stage1.Emit(input, stage1.EmitOptions{Target: "vm", Runner: true, Work: true})
	if len(image) == 0 {
		panic(fmt.Sprint(found, err, emitErr))
	}
	return vm.Load(image)
}

// machine is one OS process of a node. Several may want one name.
type machine struct {
	*Node
	hasLease, isSettled, isReplaced bool
	planned                         *round
	asleepUntil                     time.Time
	orders                          []*order
}

type simulation struct {
	*rand.Rand
	store    *memoryStore
	machines []*machine
	isFaulty bool
	// outages end at these times.
	outages   map[string]time.Time
	performed map[int64]bool
	defect    func(*memoryStore, *Node)
	log       strings.Builder
	faults    []string
}

func (s *simulation) note(format string, args ...any) { fmt.Fprintf(&s.log, format+"\n", args...) }

func (s *simulation) oneIn(count int) bool { return s.isFaulty && s.IntN(count) == 0 }

func (s *simulation) boot(name string) *machine {
	program, err := engine.Load(gateCode(), "")
	if err != nil {
		panic(err)
	}
	timeless := func(_ []string, a slog.Attr) slog.Attr {
		if a.Key == slog.TimeKey {
			return slog.Int64(a.Key, s.store.clock.UnixMilli())
		}
		return a
	}
	program.Observe(slog.New(slog.NewTextHandler(&s.log, &slog.HandlerOptions{ReplaceAttr: timeless})), false)
	options := Options{Name: name, Term: gateTerm, Title: "count", Homes: map[*engine.Kind]string{}}
	options.Workers, options.MaxProcesses, options.Given = 1, 100, program.Runs["count"]
	for _, kind := range program.Kinds {
		options.Homes[kind] = homes[kind.Name]
	}
	m := &machine{Node: New(program, s.store, options)}
	// A machine's clock runs a tenth slower than the store's.
	m.now = func() time.Time { return time.UnixMilli(s.store.clock.UnixMilli() * 9 / 10) }
	m.chance = s.Float64
	m.hasEnded = func(j *job) bool {
		<-j.ended
		// «Sibling» is to find itself stopped, so it must not get ahead of «Fragile».
		if j.row.Name != "Fragile" && s.oneIn(5) {
			s.note("long turn")
			return false
		}
		return true
	}
	m.start = func(o *order) {
		if s.performed[o.ID] {
			s.note("order performed again")
		}
		s.performed[o.ID], m.orders = true, append(m.orders, o)
	}
	s.defect(s.store, m.Node)
	return m
}

// act lets a machine do one thing.
func (s *simulation) act(m *machine) (err error) {
	ctx := context.Background()
	switch {
	case !m.hasLease:
		err = m.acquire(ctx)
		m.hasLease = err == nil
	case m.planned != nil:
		// This may come long after the machine last looked at its clock.
		r := m.planned
		m.planned = nil
		if s.oneIn(60) {
			s.pauseInCommit(m)
		}
		if err = m.commit(ctx, r); err == nil && len(r.turns) > 0 && !r.hasChanged {
			s.note("pushed back")
		}
	case m.checkLease() != nil:
		s.note("fenced itself")
		return m.checkLease()
	case !s.store.holds(m.lease):
		s.faults = append(s.faults, "a node works on after its peers may call it dead")
		return ErrFenced
	case m.now().Sub(*m.renewed.Load()) >= m.renewal:
		err = m.renew(ctx)
	case !m.isSettled:
		err = m.settle(ctx)
		m.isSettled = err == nil
	case len(m.orders) > 0 && s.IntN(4) == 0:
		if s.oneIn(2) {
			s.note("hung order")
		} else {
			m.orders[0].response.Store(rt.WireWith(rt.NewWireVariant("Отметка времени"), "миллисекунды", rt.NumberToWire(0)))
			m.orders = m.orders[1:]
		}
	default:
		m.planned, err = m.prepare(ctx)
	}
	return err
}

// pauseInCommit stops a machine between its last look at the clock and its commit, until a successor
// has taken its place.
func (s *simulation) pauseInCommit(m *machine) {
	seen := m.now()
	s.store.clock = s.store.clock.Add(gateTerm)
	successor := s.boot(m.options.Name)
	s.act(successor) // If the store refuses, the lease has still run out.
	s.machines = append(s.machines, successor)
	m.now = func() time.Time { return seen }
	m.isReplaced = true
}

func (s *simulation) step() {
	s.store.clock = s.store.clock.Add(time.Duration(s.IntN(60)) * time.Millisecond)
	m := s.machines[s.IntN(len(s.machines))]
	var err error
	switch name := m.options.Name; {
	case m.asleepUntil.After(s.store.clock):
	case s.oneIn(700):
		err = errors.New("node killed")
	case s.oneIn(900):
		m.asleepUntil = s.store.clock.Add(time.Duration(s.IntN(30)) * time.Second)
	case s.oneIn(900):
		s.outages[name] = s.store.clock.Add(time.Duration(s.IntN(30)) * time.Second)
	case m.isSettled && s.oneIn(2000):
		s.store.spoil(m.program.KindNamed("Sink"))
	default:
		err = s.act(m)
	}
	switch {
	case errors.Is(err, ErrHeld):
		s.note("lease held")
	case m.isReplaced || err != nil && !errors.Is(err, errRefused) && !errors.Is(err, ErrStale):
		if m.isReplaced && errors.Is(err, ErrFenced) {
			s.note("stale lease refused")
		}
		s.note("%s ends: %v", m.options.Name, err)
		s.machines = slices.DeleteFunc(s.machines, func(other *machine) bool { return other == m })
		if !m.isReplaced {
			s.machines = append(s.machines, s.boot(m.options.Name))
		}
	}
}

func (s *simulation) isQuiet() bool {
	return len(s.store.waits) == 0 && len(s.store.rows(func(row Row) bool { return row.Alive && row.Size > 0 })) == 0
}

func simulate(seed uint64, defect func(*memoryStore, *Node)) *simulation {
	s := &simulation{
		Rand: rand.New(rand.NewPCG(seed, 0)), isFaulty: true, defect: defect,
		outages: map[string]time.Time{}, performed: map[int64]bool{},
		store: &memoryStore{
			clock: time.UnixMilli(0), nodes: map[string]*storedNode{}, processes: map[string]Row{}, mail: map[string][]Mail{},
		},
	}
	s.store.refuses = func(node string, isMade bool) bool {
		if isMade && s.oneIn(20) {
			s.note("commit of unknown result")
			return true
		}
		return !isMade && (s.outages[node].After(s.store.clock) || s.oneIn(50))
	}
	s.store.onCommit = func(lease Lease, c Changes) {
		if !s.store.holds(lease) {
			s.faults = append(s.faults, "a stale incarnation writes")
		}
		for _, row := range c.Changed {
			if s.note("%s: %s %s %d", lease.Node, row.Name, row.State, row.Size); row.PausedUntil > s.store.Now() {
				s.note("back-off")
			}
		}
	}
	for _, name := range []string{"a", "b", "c"} {
		s.machines = append(s.machines, s.boot(name))
	}
	for step := 0; step < 5*faultySteps && (s.isFaulty || !s.isQuiet()); step++ {
		s.isFaulty = step < faultySteps
		s.step()
	}
	want := map[string]string{
		"Sink":    fmt.Sprintf(`{"r":[["last",{"n":"%d"}],["faults",{"n":"0"}]]}`, numbers),
		"Tally":   fmt.Sprintf(`{"n":"%d"}`, numbers*(numbers+1)/2),
		"Answers": fmt.Sprintf(`{"n":"%d"}`, numbers/5),
		"Sibling": `{"n":"0"}`,
	}
	for _, name := range slices.Sorted(maps.Keys(want)) {
		if got := string(s.store.processes[name].State); got != want[name] {
			s.faults = append(s.faults, fmt.Sprintf("«%s» ends with %s, not %s", name, got, want[name]))
		}
	}
	if len(s.store.processes) != len(homes) || !s.isQuiet() {
		s.faults = append(s.faults, "a keyed process or some work is left")
	}
	return s
}

func TestGate(t *testing.T) {
	t.Parallel()
	var logs strings.Builder
	for seed := range uint64(gateCases) {
		first, second := simulate(seed, func(*memoryStore, *Node) {}), simulate(seed, func(*memoryStore, *Node) {})
		if len(first.faults) > 0 {
			t.Errorf("seed %d: %q", seed, first.faults)
		}
		if first.log.String() != second.log.String() {
			t.Errorf("seed %d: two runs give different logs", seed)
		}
		logs.WriteString(first.log.String())
	}
	for _, state := range rareStates {
		if !strings.Contains(logs.String(), state) {
			t.Errorf("no case reaches %q", state)
		}
	}
}

func TestGateCatchesKnownDefects(t *testing.T) {
	t.Parallel()
	for name, known := range map[string]struct {
		putBack func(*memoryStore, *Node)
		sign    string
	}{
		"no incarnation check":              {func(s *memoryStore, _ *Node) { s.trustsLeases = true }, "stale incarnation"},
		"self-fencing as late as the lease": {func(_ *memoryStore, n *Node) { n.fenceAfter = gateTerm }, "may call it dead"},
		"a turn for a stopped process":      {func(_ *memoryStore, n *Node) { n.mayRun = func(*process) bool { return true } }, "«Sibling»"},
	} {
		isCaught := false
		for seed := uint64(0); seed < gateCases && !isCaught; seed++ {
			isCaught = strings.Contains(fmt.Sprint(simulate(seed, known.putBack).faults), known.sign)
		}
		if !isCaught {
			t.Errorf("the gate misses the defect: %s", name)
		}
	}
}
