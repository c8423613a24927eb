package generate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"flang/stage0/internal/syntax"
)

// A variable that is marked as state is a Go variable that changes. A function returns its state
// parameters around its value, in the records that the real compiler uses.

// arguments reads a marked variable last of all, so that it has the updates of the other arguments.
func (w *writer) arguments(at lexer.Position, callee *symbol, arguments []*syntax.Term, locals *scope) string {
	var values []string
	for offset, argument := range arguments {
		switch marked := argument.Primary.State; {
		case !slices.Contains(callee.states, offset):
			values = append(values, w.term(argument, locals))
		case marked == "":
			values = append(values, w.fault(at, "«%s» updates %s, so that argument needs a mark", callee.name, callee.parts[offset]))
		default:
			values = append(values, w.variable(at, marked, locals))
		}
	}
	return strings.Join(values, ", ")
}

// takeStates makes the call at once, and updates the marked variables from what it returns.
func (w *writer) takeStates(call string, callee *symbol, arguments []*syntax.Term, locals *scope) string {
	for _, offset := range slices.Backward(callee.states) {
		pair := w.temporary(call)
		w.statement("%s = d.At(%s, 1)", locals.find(arguments[offset].Primary.State), pair)
		call = fmt.Sprintf("d.At(%s, 0)", pair)
	}
	return call
}

// withStates is what the function being written returns for a value.
func (w *writer) withStates(value string) string {
	for _, offset := range w.function.states {
		value = fmt.Sprintf("d.New(d.Updated, %s, %s)", value, parameter(offset))
	}
	return value
}

// passesOwnStates tells whether a call of the function itself updates just its state parameters.
func (w *writer) passesOwnStates(arguments []*syntax.Term, locals *scope) bool {
	return !slices.ContainsFunc(w.function.states, func(offset int) bool {
		return locals.find(arguments[offset].Primary.State) != parameter(offset)
	})
}
