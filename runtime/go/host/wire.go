package host

import (
	"fmt"
	"io"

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

// text takes any bytes; see [requireText].
func text(s string) *rt.Wire { return rt.TextToWire(rt.NewText(s)) }

func texts(all []string) *rt.Wire { return rt.ListToWire(rt.ListFrom(all, text)) }

func number[N int | int64 | float64](n N) *rt.Wire { return rt.NumberToWire(float64(n)) }

func textRead(data []byte) *rt.Wire {
	return variant("Прочитано", field{"содержимое", text(string(data))})
}

func written(count int) *rt.Wire {
	return variant("Записано", field{"сколько", number(count)})
}

func octetsRead(data []byte) *rt.Wire {
	return variant("Октеты", field{"октеты", rt.OctetsToWire(data)})
}

func octetsOf(order *rt.Wire) ([]byte, error) {
	if data, isPacked := order.Field("октеты").Octets(); isPacked {
		return data, nil
	}
	items := order.ListField("октеты")
	data := make([]byte, len(items))
	for i, item := range items {
		n := rt.NumberFromWire(item, "октеты")
		if !rt.InRange(n, 0, 255) {
			return nil, fault("OCTETS", "item %d is not a whole number from 0 to 255", i+1)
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
