package host

import (
	"fmt"
	"io"
	"strings"
	"sync"

	"flang/runtime/go/rt"
)

// largest bounds the bytes of one response, so that an endless source fails before memory does.
const largest = 256 << 20

var errTooLarge = fmt.Errorf("there is more than %d MiB to read", largest>>20)

func readAll(source io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(source, largest+1))
	if len(data) > largest {
		return nil, errTooLarge
	}
	return data, err
}

type field struct {
	name  string
	value *rt.Wire
}

func with(w *rt.Wire, fields []field) *rt.Wire {
	for _, f := range fields {
		rt.WireWith(w, f.name, f.value)
	}
	return w
}

func variant(name string, fields ...field) *rt.Wire { return with(rt.NewWireVariant(name), fields) }

func record(fields ...field) *rt.Wire { return with(rt.NewWireRecord(), fields) }

func nameOf(w *rt.Wire) string { return rt.WireVariant(w, "the plan's answer").String() }

// text replaces what is not UTF-8, which no flang string may hold.
func text(s string) *rt.Wire { return rt.TextToWire(rt.NewText(strings.ToValidUTF8(s, "\ufffd"))) }

func texts(all []string) *rt.Wire { return rt.ListToWire(rt.ListFrom(all, text)) }

func number[N int | int64 | float64](n N) *rt.Wire { return rt.NumberToWire(float64(n)) }

func textRead(content string) *rt.Wire {
	return variant("Прочитано", field{"содержимое", text(content)})
}

func written(count int) *rt.Wire {
	return variant("Записано", field{"сколько", number(count)})
}

// octetWires are shared, so that an octet in a response costs one pointer.
var octetWires = sync.OnceValue(func() (all [256]*rt.Wire) {
	for i := range all {
		all[i] = number(i)
	}
	return all
})

func octetsRead(data []byte) *rt.Wire {
	wires := octetWires()
	items := rt.ListFrom(data, func(octet byte) *rt.Wire { return wires[octet] })
	return variant("Октеты", field{"октеты", rt.ListToWire(items)})
}

func octetsOf(order *rt.Wire) ([]byte, error) {
	items := order.ListField("октеты")
	data := make([]byte, len(items))
	for i, item := range items {
		n := rt.NumberFromWire(item, "октеты")
		if !rt.InRange(n, 0, 255) {
			return nil, fault("OCTETS", "item %d is %s, not a whole number from 0 to 255", i+1, rt.NumberToText(n))
		}
		data[i] = byte(n)
	}
	return data, nil
}

// whole reads a field that must be a whole number within bounds.
func whole(order *rt.Wire, name string, low, high int64) (int64, error) {
	n := order.NumberField(name)
	if !rt.InRange(n, float64(low), float64(high)) {
		return 0, fmt.Errorf("«%s» is %s, not a whole number from %d to %d", name, rt.NumberToText(n), low, high)
	}
	return int64(n), nil
}
