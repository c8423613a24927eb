package rt

import (
	"math"
	"slices"
	"sync"
)

// A list of whole numbers from 0 to 255 may be packed: its wire holds a []byte in place of a wire for
// each item. Nothing but its cost tells it from any other list.

// OctetsToWire makes a packed list. The caller must not change the slice.
func OctetsToWire(data []byte) *Wire { return &Wire{kind: listKind, held: data} }

// Octets gives the bytes of a list that is packed. The caller must not change them.
func (w *Wire) Octets() (data []byte, isPacked bool) {
	data, isPacked = w.held.([]byte)
	return data, isPacked && w.kind == listKind
}

var octetWires = sync.OnceValue(func() (all [256]*Wire) {
	for i := range all {
		all[i] = NumberToWire(float64(i))
	}
	return all
})

// Len counts the items of a list, or the fields of a record or a variant.
func (w *Wire) Len() int {
	if data, isPacked := w.Octets(); isPacked {
		return len(data)
	}
	return len(w.items)
}

// item is what Len counts at this offset.
func (w *Wire) item(offset int) *Wire {
	if data, isPacked := w.Octets(); isPacked {
		return octetWires()[data[offset]]
	}
	return w.items[offset]
}

// unpacked gives a list's items in a slice that must not be changed.
func (w *Wire) unpacked() []*Wire {
	if _, isPacked := w.Octets(); !isPacked {
		return w.items
	}
	items := make([]*Wire, w.Len())
	for i := range items {
		items[i] = w.item(i)
	}
	return items
}

// NumbersFromWire reads a list of numbers.
func NumbersFromWire(w *Wire, place string) List[float64] {
	return NumbersFromWireAs(w, place, func(n float64) float64 { return n })
}

// NumbersFromWireAs is NumbersFromWire for a list that holds its numbers in another form.
func NumbersFromWireAs[T any](w *Wire, place string, hold func(float64) T) List[T] {
	if data, isPacked := w.Octets(); isPacked {
		return ListFrom(data, func(octet byte) T { return hold(float64(octet)) })
	}
	return ListFrom(w.need(listKind, place).items, func(item *Wire) T { return hold(NumberFromWire(item, place)) })
}

// NumbersToWire writes a list of numbers, packed if it can be.
func NumbersToWire[N int64 | float64](list List[N]) *Wire {
	return NumbersToWireAs(list, func(n N) float64 { return float64(n) })
}

// NumbersToWireAs is NumbersToWire for a list that holds its numbers in another form.
func NumbersToWireAs[T any](list List[T], number func(T) float64) *Wire {
	data := make([]byte, 0, Len(list))
	// Items would copy a list that is a chain of arrays.
	for ; !IsEmpty(list) && isOctet(number(Head(list))); list = Tail(list) {
		data = append(data, byte(number(Head(list))))
	}
	packed := OctetsToWire(data)
	if IsEmpty(list) {
		return packed
	}
	items := slices.Grow(packed.unpacked(), Len(list))
	for ; !IsEmpty(list); list = Tail(list) {
		if n := number(Head(list)); isOctet(n) {
			items = append(items, octetWires()[byte(n)])
		} else {
			items = append(items, NumberToWire(n))
		}
	}
	return &Wire{kind: listKind, items: items}
}

func isOctet(n float64) bool { return InRange(n, 0, 255) && !math.Signbit(n) }
