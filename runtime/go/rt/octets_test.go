package rt

import (
	"math"
	"reflect"
	"slices"
	"testing"
)

func TestPackedListIsLikeAnyOther(t *testing.T) {
	for _, sample := range []struct {
		numbers  []float64
		isPacked bool
	}{
		{[]float64{}, true},
		{[]float64{0, 7, 255}, true},
		{[]float64{1, 256, 2}, false},
		{[]float64{1, 0.5}, false},
		{[]float64{math.Copysign(0, -1)}, false},
	} {
		loose, tight := ListToWire(ListFrom(sample.numbers, NumberToWire)), NumbersToWire(ListOf(sample.numbers...))
		if _, isPacked := tight.Octets(); isPacked != sample.isPacked {
			t.Errorf("%v: packed is %v", sample.numbers, isPacked)
		}
		if !WireSame(loose, tight) || !WireSame(tight, loose) || WireSame(tight, OctetsToWire([]byte{0, 7, 9})) {
			t.Errorf("%v: equality tells a packed list from a loose one, or not from another", sample.numbers)
		}
		for name, view := range map[string]func(*Wire) any{
			"plain":   func(w *Wire) any { return string(w.AppendPlain(nil)) },
			"tagged":  func(w *Wire) any { return string(w.AppendTagged(nil)) },
			"Go":      WireToGo,
			"items":   func(w *Wire) any { return SliceFrom(ListFromWire(w, ""), WireToGo) },
			"numbers": func(w *Wire) any { return slices.Clone(Items(NumbersFromWire(w, ""))) },
		} {
			if got, want := view(tight), view(loose); !reflect.DeepEqual(got, want) {
				t.Errorf("%v as %s: got %v, want %v", sample.numbers, name, got, want)
			}
		}
	}
}
