package memory

import (
	"hash/maphash"
	"slices"
	"sync/atomic"

	"flang/runtime/go/actors/engine"
)

// table finds processes by name. Only the holder of the node's lock changes it. Others read it with no
// lock, and may then miss a process, or find one that is gone.
//
// It is no Go map because the collector would visit a million processes in the order of their hashes.
// Here the hashes hold no pointers, and the processes lie in the order of their births.
type table struct {
	seed  maphash.Seed
	count int
	index atomic.Pointer[index]
	// free has the places that processes have left.
	free []uint32
}

// index has twice as many slots as places. A slot is 0, or a name's hash above its process's place,
// counted from 1. A name is in the first slot that was free, from the one that its hash gives.
type index struct {
	slots  []atomic.Uint64
	places []atomic.Pointer[process]
}

func newIndex(places int) *index {
	return &index{make([]atomic.Uint64, 2*places), make([]atomic.Pointer[process], places)}
}

func (t *table) start() {
	t.seed = maphash.MakeSeed()
	t.index.Store(newIndex(16))
}

func (t *table) hash(name string) uint64 { return maphash.String(t.seed, name) >> 32 }

func (x *index) home(hash uint64) int { return int(hash * uint64(len(x.slots)) >> 32) }

func (x *index) after(at int) int { return (at + 1) & (len(x.slots) - 1) }

// seek gives a process and its slot.
func (x *index) seek(name string, hash uint64) (*process, int) {
	for at := x.home(hash); ; at = x.after(at) {
		slot := x.slots[at].Load()
		if slot == 0 {
			return nil, at
		} else if slot>>32 != hash {
			continue
		}
		if p := x.places[uint32(slot)-1].Load(); p != nil && p.Name == name {
			return p, at
		}
	}
}

func (x *index) put(slot uint64) {
	at := x.home(slot >> 32)
	for x.slots[at].Load() != 0 {
		at = x.after(at)
	}
	x.slots[at].Store(slot)
}

func (t *table) find(name string) *process {
	p, _ := t.index.Load().seek(name, t.hash(name))
	return p
}

// warm reads the slots of the names in many effects, so that their cache misses overlap.
func (t *table) warm(effects []engine.Effect) {
	x := t.index.Load()
	var homes [128]int
	for some := range slices.Chunk(effects, len(homes)) {
		for i := range some {
			homes[i] = x.home(t.hash(some[i].Name))
		}
		for _, home := range homes[:len(some)] {
			x.slots[home].Load()
		}
	}
}

func (t *table) add(p *process) {
	x := t.index.Load()
	if t.count == len(x.places) {
		x = x.grown()
		t.index.Store(x)
	}
	t.count++
	place := uint32(t.count)
	if last := len(t.free) - 1; last >= 0 {
		place, t.free = t.free[last], t.free[:last]
	}
	x.places[place-1].Store(p)
	x.put(t.hash(p.Name)<<32 | uint64(place))
}

func (x *index) grown() *index {
	larger := newIndex(4 * len(x.places))
	copy(larger.places, x.places)
	for i := range x.slots {
		if slot := x.slots[i].Load(); slot != 0 {
			larger.put(slot)
		}
	}
	return larger
}

// remove puts back each slot that follows, since its name may have passed over this one.
func (t *table) remove(p *process) {
	x := t.index.Load()
	_, at := x.seek(p.Name, t.hash(p.Name))
	place := uint32(x.slots[at].Swap(0))
	x.places[place-1].Store(nil)
	t.count, t.free = t.count-1, append(t.free, place)
	for at = x.after(at); x.slots[at].Load() != 0; at = x.after(at) {
		x.put(x.slots[at].Swap(0))
	}
}

func (t *table) all(yield func(*process) bool) {
	x := t.index.Load()
	for i := range x.places {
		if p := x.places[i].Load(); p != nil && !yield(p) {
			return
		}
	}
}
