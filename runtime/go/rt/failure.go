// Package rt is the runtime of flang programs emitted as Go. Only emitted code calls it, and it
// changes together with the compiler.
//
// An operation that can fail comes in two parts: the operation, which assumes its condition, and a
// Need function, which tests it. A proved site calls only the first. A Need function takes the
// site's label, which is empty outside the ledger's sites.
package rt

import (
	"fmt"
	"math"
	"runtime/debug"
	"strings"
)

// Failure ends an evaluation. It travels as a panic and is recovered once, at the entry.
type Failure struct {
	// Code is stable, such as FLANG_BUILTIN_ARGS.
	Code string
	// Message is for people, and its wording may change.
	Message string
}

func (f *Failure) Error() string { return f.Code + ": " + f.Message }

// Fail ends the evaluation.
func Fail(code, site, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	// A file's name cannot start with a slash, so that marks the audit of a proved site.
	if proved, isAudit := strings.CutPrefix(site, "/"); isAudit {
		code, site = "FLANG_UNSOUND", proved
	}
	if site != "" {
		message += " (at " + site + ")"
	}
	panic(&Failure{Code: code, Message: message})
}

// Recover, when deferred, turns a failure into an error. Any other panic is the compiler's fault.
func Recover(err *error) {
	switch cause := recover().(type) {
	case nil:
	case *Failure:
		*err = &Failure{Code: cause.Code, Message: cause.Message}
	default:
		*err = &Failure{Code: "FLANG_INTERNAL", Message: fmt.Sprintf("%v\n%s", cause, debug.Stack())}
	}
}

// Need is the guard of a contract or an entry check.
func Need(holds bool, code, message, site string) {
	if !holds {
		failPlainly(code, message, site)
	}
}

func failPlainly(code, message, site string) { Fail(code, site, "%s", message) }

// NeedFall is the step guard: the next value is less than the current one.
func NeedFall(current, next float64, call, site string) {
	if !(next < current) {
		failMeasure(current, next, call, "does not fall", site)
	}
}

// NeedCountdown is the measure guard: the next value is also whole and not negative.
func NeedCountdown(current, next float64, call, site string) {
	switch {
	case !(next < current):
		failMeasure(current, next, call, "does not fall", site)
	case next < 0:
		failMeasure(current, next, call, "becomes negative", site)
	case next != math.Trunc(next):
		failMeasure(current, next, call, "is not whole", site)
	}
}

func failMeasure(current, next float64, call, fault, site string) {
	Fail("FLANG_MEASURE", site, "%s %s: from %s to %s", call, fault, format(current), format(next))
}
