package rt

import "slices"

// ToHandle wraps a typed value in a wire without encoding it. A host keeps a handle and gives it
// back to a service; it cannot look inside.
func ToHandle[T any](value T) *Wire { return &Wire{kind: handleKind, held: value} }

// FromHandle takes back the value that ToHandle wrapped.
func FromHandle[T any](w *Wire, place string) T {
	value, fits := w.need(handleKind, place).held.(T)
	if !fits {
		Fail("FLANG_TYPE", "", "%s: the handle holds a value of another type", place)
	}
	return value
}

// Handled is FromHandle for a caller that asserts the type itself. For an interface that is faster than
// generic code, since Go keeps a cache at each assertion.
func Handled(w *Wire, place string) any { return w.need(handleKind, place).held }

// Hold makes a wire of a host's own into a handle, so that a call allocates none.
func (w *Wire) Hold(value any) *Wire {
	w.kind, w.held = handleKind, value
	return w
}

// Held is the value in a handle.
func (w *Wire) Held() any { return w.need(handleKind, "a service's result").held }

// Effect is one thing that a turn did; see «Writer» in self/scheduler/services/working-mode.flang.
type Effect struct {
	Act, Name, Kind, Type string
	Delay                 float64
	Value                 any
}

// WriteEffect adds to the effects that the sink holds.
func WriteEffect(sink *Wire, act, name, kind Text, delay float64, value any, valueType Text) *Wire {
	effects := sink.held.(*[]Effect)
	// An effect that is written in place is not built and then copied.
	*effects = slices.Grow(*effects, 1)[:len(*effects)+1]
	e := &(*effects)[len(*effects)-1]
	e.Act, e.Name, e.Kind, e.Type = act.String(), name.String(), kind.String(), valueType.String()
	e.Delay, e.Value = delay, value
	return sink
}
