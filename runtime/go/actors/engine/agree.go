package engine

import (
	"bytes"
	"fmt"
	"strings"

	"flang/runtime/go/rt"
)

// Agree tells whether a recomputed text of plain JSON says all that a recorded one does. A journal outlives
// the release that wrote it, so what belongs to a release does not count: fields that a record has gained,
// the order of fields, the sign of a zero, and the wording of a failure. An edit is the checksum's to find.
func Agree(recorded, recomputed []byte) bool {
	if bytes.Equal(recorded, recomputed) {
		return true
	}
	old, oldErr := rt.DecodeJSON(recorded)
	fresh, freshErr := rt.DecodeJSON(recomputed)
	return oldErr == nil && freshErr == nil && agree(old, fresh)
}

// agree keeps a list of the parts that are left, since values may nest deeper than the stack allows.
func agree(recorded, recomputed any) bool {
	type pair struct{ old, fresh any }
	for left := []pair{{recorded, recomputed}}; len(left) > 0; {
		next := left[len(left)-1]
		left = left[:len(left)-1]
		switch old := next.old.(type) {
		case []any:
			items, isList := next.fresh.([]any)
			if !isList || len(items) != len(old) {
				return false
			}
			for i := range old {
				left = append(left, pair{old[i], items[i]})
			}
		case map[string]any:
			fields, isObject := next.fresh.(map[string]any)
			if !isObject {
				return false
			}
			isFailure := strings.HasPrefix(textOf(old, "код"), "FLANG_")
			for name, value := range old {
				if fresh, isThere := fields[name]; !isThere {
					return false
				} else if !isFailure || name != "сообщение" {
					left = append(left, pair{value, fresh})
				}
			}
		default:
			if old != next.fresh {
				return false
			}
		}
	}
	return true
}

// Replayed counts the records that a replay has verified.
type Replayed struct {
	Turns, Decisions int
	// Omitted turns were recorded without their values. Retuned decisions are pauses and leases that this
	// release would choose otherwise.
	Omitted, Retuned int
}

// CutOff is the end of a journal that has no end record. All before it holds.
type CutOff struct {
	// Line is the last whole one.
	Line int
}

func (c CutOff) Error() string { return fmt.Sprintf("the rest is cut off after line %d", c.Line) }

// Differs describes a record that is not as recomputed.
func Differs(what string, recorded, recomputed []byte) error {
	return fmt.Errorf("%s differs\n  recorded   %s\n  recomputed %s", what, recorded, recomputed)
}
