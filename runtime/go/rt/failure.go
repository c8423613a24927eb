// Package rt is the runtime of flang programs emitted as Go. Only emitted code calls it, and it
// changes together with the compiler.
//
// An operation that can fail comes in two parts: the operation, which assumes its condition, and a
// Need function, which tests it. A proved site calls only the first. A Need function takes the
// site's label, which is empty outside the ledger's sites.
//
// Some operations pass their slow path to a helper as a parameter named slow. Go charges less for
// that call than for a direct one, and so inlines the fast path.
package rt

import (
	"fmt"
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
func Fail(code, site, format string, args ...any) { panic(newFailure(code, site, format, args...)) }

// fault is what a failed evaluation panics with. A guard on a hot path panics with its operands and
// leaves the wording for later, which keeps it small enough for Go to inline.
type fault interface{ failure() *Failure }

func (f *Failure) failure() *Failure { return &Failure{f.Code, f.Message} }

func newFailure(code, site, format string, args ...any) *Failure {
	message := fmt.Sprintf(format, args...)
	// A file's name cannot start with a slash, so that marks the audit of a proved site.
	if proved, isAudit := strings.CutPrefix(site, "/"); isAudit {
		code, site = "FLANG_UNSOUND", proved
	}
	if site != "" {
		message += " (at " + site + ")"
	}
	return &Failure{Code: code, Message: message}
}

// FailureOf gives the failure that a recovered value stands for, or nil.
func FailureOf(cause any) *Failure {
	if failed, ok := cause.(fault); ok {
		return failed.failure()
	}
	return nil
}

// Recover, when deferred, turns a failure into an error. Any other panic is the compiler's fault.
func Recover(err *error) {
	switch cause := recover().(type) {
	case nil:
	case fault:
		*err = cause.failure()
	default:
		*err = &Failure{Code: "FLANG_INTERNAL", Message: fmt.Sprintf("%v\n%s", cause, debug.Stack())}
	}
}

// Need is the guard of a contract or an entry check.
func Need(holds bool, code, message, site string) {
	if !holds {
		panic(unmet{code, message, site})
	}
}

type unmet struct{ code, message, site string }

func (u unmet) failure() *Failure { return newFailure(u.code, u.site, "%s", u.message) }

// NeedFall is the step guard: the next value is less than the current one.
func NeedFall(current, next float64, call, site string) {
	if !(next < current) {
		panic(badMeasure{current, next, call, site})
	}
}

// NeedCountdown is the measure guard: the next value is also whole and not negative.
func NeedCountdown(current, next float64, call, site string) {
	if !(next < current && next >= 0 && (float64(int64(next)) == next || next > largestExact)) {
		panic(badMeasure{current, next, call, site})
	}
}

type badMeasure struct {
	current, next float64
	call, site    string
}

func (b badMeasure) failure() *Failure {
	fault := "is not whole"
	if !(b.next < b.current) {
		fault = "does not fall"
	} else if b.next < 0 {
		fault = "becomes negative"
	}
	return newFailure("FLANG_MEASURE", b.site, "%s %s: from %s to %s", b.call, fault, format(b.current), format(b.next))
}
