package rt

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
