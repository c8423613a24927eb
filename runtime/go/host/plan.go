package host

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"

	"flang/runtime/go/rt"
)

// Exit codes.
const (
	exitFailed    = 1
	exitUsage     = 2
	exitUnchecked = 3
)

// Options say which plan to run, and how.
type Options struct {
	World
	// Plan may be empty if the program has only one.
	Plan      string
	MaxOrders int64
	// Limits are those of each call. What is zero here is the program's own.
	Limits rt.Limits
	Pretty bool
	// LogContents puts whole orders and responses in the report's log.
	LogContents bool
}

// run is one plan on its way.
type run struct {
	Options
	program rt.Program
	host    *Host
	// isFilter is set once the plan has written to standard output, which is then its own.
	isFilter atomic.Bool
	orders   int64
	log      []*rt.Wire
}

// ending is an exit code and the report to print.
type ending struct {
	code   int
	report *rt.Wire
}

// Run drives a plan to its end, or to that of the context. It prints the report and gives the
// exit code.
func Run(ctx context.Context, program rt.Program, options Options) int {
	r := &run{Options: options, program: program}
	end := r.finish(ctx)
	out := r.Stdout
	if r.isFilter.Load() {
		if end.code == 0 {
			return 0
		}
		out = r.Stderr
	}
	if err := PrintJSON(out, end.report.AppendPlain(nil), r.Pretty); err != nil {
		fmt.Fprintln(r.Stderr, fault("WRITE", "%v", err))
		return exitUnchecked
	}
	return end.code
}

// PrintJSON prints a report and a line break. One that nests too deep to indent stays on one line.
func PrintJSON(out io.Writer, report []byte, pretty bool) error {
	var indented bytes.Buffer
	if pretty && json.Indent(&indented, report, "", "  ") == nil {
		report = indented.Bytes()
	}
	_, err := out.Write(append(report, '\n'))
	return err
}

func failed(code int, failure *rt.Failure) ending {
	message := text(escape(failure.Message, ""))
	found := record(field{"code", text(failure.Code)}, field{"severity", text("error")}, field{"message", message})
	return ending{code, record(field{"error", message}, field{"diagnostics", rt.ListToWire(rt.ListOf(found))})}
}

func (r *run) finish(ctx context.Context) ending {
	if failure := r.choose(); failure != nil {
		return failed(exitUsage, failure)
	}
	var err error
	r.CountsFromOne = true
	if r.host, err = New(r.World); err != nil {
		return failed(exitUnchecked, asFailure(err, "PATH"))
	}
	defer r.host.Close()
	// A call cannot be stopped halfway, so the plan has a goroutine that can be left behind.
	ended := make(chan ending, 1)
	go func() {
		end, err := r.drive(ctx)
		if err != nil {
			end = failed(exitFailed, r.discreet(asFailure(err, "FAILED")))
		}
		ended <- end
	}()
	select {
	case end := <-ended:
		r.host.Flush(ctx)
		return end
	case <-ctx.Done():
		return interrupted()
	}
}

// discreet leaves out the texts that a failure of the program quotes, which it may have read.
func (r *run) discreet(failure *rt.Failure) *rt.Failure {
	if r.LogContents {
		return failure
	}
	message := strings.TrimPrefix(quoted().ReplaceAllString(failure.Message, " a text"), " ")
	return &rt.Failure{Code: failure.Code, Message: message}
}

func interrupted() ending {
	return failed(exitUnchecked, fault("INTERRUPTED", "the plan was interrupted"))
}

func (r *run) choose() *rt.Failure {
	var names []string
	for service := range r.program.Services {
		if name, isPlan := strings.CutPrefix(service, "plan start "); isPlan {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	if r.Plan == "" && len(names) == 1 {
		r.Plan = names[0]
	}
	known := "«" + strings.Join(names, "», «") + "»"
	message := fmt.Sprintf("there is no plan «%s»; the program has %s", r.Plan, known)
	switch {
	case slices.Contains(names, r.Plan):
		return nil
	case len(names) == 0:
		message = "the program has no plan"
	case r.Plan == "":
		message = "choose a plan with --plan: " + known
	}
	return &rt.Failure{Code: "FLANG_UNKNOWN_PLAN", Message: message}
}

func (r *run) drive(ctx context.Context) (_ ending, err error) {
	defer rt.Recover(&err)
	start, step := r.program.Services["plan start "+r.Plan], r.program.Services["plan step "+r.Plan]
	state, response := r.call(start), variant("Пока ничего")
	for ctx.Err() == nil {
		next := r.call(step, state, response)
		if nameOf(next) != "Сделать" {
			return r.conclude(next), nil
		}
		order := next.Field("поручение")
		switch name := nameOf(innermost(order)); {
		case name == writeOutput:
			r.isFilter.Store(true)
			r.log = nil
			fallthrough
		case name == readInput, name == writeError:
			response = r.host.Perform(ctx, order)
		case r.orders >= r.MaxOrders:
			return failed(exitUnchecked, fault("LIMIT", "the plan gives more orders than --max-orders %d", r.MaxOrders)), nil
		default:
			r.orders++
			response = r.host.Perform(ctx, order)
			if !r.isFilter.Load() {
				r.note(order, response)
			}
		}
		state = next.Field("потом")
	}
	return interrupted(), nil
}

func (r *run) note(order, response *rt.Wire) {
	if !r.LogContents {
		order, response = withoutContents(order), withoutContents(response)
	}
	r.log = append(r.log, record(field{"поручение", order}, field{"отклик", response}))
}

func (r *run) call(entry rt.Entry, arguments ...*rt.Wire) *rt.Wire {
	return entry(rt.ListOf(arguments...), rt.NewMeter(r.program.Limits, r.Limits))
}

func (r *run) conclude(last *rt.Wire) ending {
	code, fallback := exitFailed, "FLANG_IO_FAILED"
	switch nameOf(last) {
	case "Конец работы":
		return ending{0, record(
			field{"plan", text(r.Plan)},
			field{"result", last.Field("значение")},
			field{"orders", number(r.orders)},
			field{"log", rt.ListToWire(rt.ListOf(r.log...))},
		)}
	case "Не проверено":
		code, fallback = exitUnchecked, "FLANG_IO_NOT_CHECKED"
	}
	return failed(code, &rt.Failure{Code: cmp.Or(last.TextField("код"), fallback), Message: last.TextField("сообщение")})
}
