package cli

import (
	"fmt"
	"strconv"
	"strings"

	"flang/internal/journal"
	"flang/internal/vm"
	"flang/runtime/go/names"
	"flang/runtime/go/rt"
	"flang/stage1"
)

// simulator is a program on the VM, with the services of self/scheduler/services/simulate.flang.
type simulator struct {
	program rt.Program
	hash    string
	runs    []stage1.Run
}

// playing is a run that has been played to its end.
type playing struct {
	header journal.Header
	// finished is a handle on the «Finished» of self/scheduler/trace.flang.
	finished *rt.Wire
	answers  []journal.Answer
}

// loadSimulator also offers the services of the scheduler's files that tools name.
func (f sourceFlags) loadSimulator(h *host, entry string, tools ...string) (*simulator, error) {
	input, err := f.program(h, entry, false)
	if err != nil {
		return nil, err
	}
	prepared, found, err := stage1.PrepareSimulator(input, append(tools, "simulate")...)
	if err := h.judge(found, err); err != nil {
		return nil, err
	}
	return &simulator{vm.Load(prepared.Program), journal.Hash(prepared.Sources), prepared.Runs}, nil
}

// choose finds a run. The title may be empty if there is only one.
func (s *simulator) choose(title string) (stage1.Run, error) {
	var titles []string
	for _, run := range s.runs {
		if run.Title == title || run.Title == names.Bare(title) || title == "" && len(s.runs) == 1 {
			return run, nil
		}
		titles = append(titles, "«"+run.Title+"»")
	}
	switch known := strings.Join(titles, ", "); {
	case len(titles) == 0:
		return stage1.Run{}, usage("the program has no run")
	case title == "":
		return stage1.Run{}, usage("choose a run with --run: %s", known)
	default:
		return stage1.Run{}, usage("there is no run «%s»; the program has %s", title, known)
	}
}

// call turns the variant «Refused» into an error.
func (s *simulator) call(service string, arguments ...*rt.Wire) (*rt.Wire, error) {
	step, err := s.program.CallService(service, arguments...)
	if err == nil && rt.WireHas(step, "code") {
		return nil, &stage1.Failure{Code: step.TextField("code"), Message: step.TextField("message")}
	}
	return step, err
}

// runSettings are those of the runner protocol's request for the run that a header describes.
func runSettings(header journal.Header) map[string]string {
	settings := map[string]string{
		"run":       header.Run,
		"turns":     fmt.Sprint(header.Limits.Turns),
		"processes": fmt.Sprint(header.Limits.Processes),
		"quantum":   fmt.Sprint(header.Limits.Quantum),
	}
	if header.Seed != nil {
		settings["seed"] = strconv.FormatInt(*header.Seed, 10)
	}
	if header.Host {
		settings["host"] = "1"
	}
	return settings
}

// performer gives the response to an order.
type performer func(order *rt.Wire) (*rt.Wire, error)

// play follows the header's seed, or else its schedule. perform is called only if it has a host.
func (s *simulator) play(header journal.Header, perform performer) (playing, error) {
	return s.playPreempting(header, nil, perform)
}

// playPreempting also preempts the turns of the given numbers, whatever steps they take.
func (s *simulator) playPreempting(header journal.Header, turns []int, perform performer) (playing, error) {
	numbers := func(all []int) *rt.Wire {
		return rt.ListToWire(rt.ListFrom(all, func(one int) *rt.Wire { return rt.NumberToWire(float64(one)) }))
	}
	played := playing{header: header}
	service, arguments := "sim seed", []*rt.Wire{rt.Settings(runSettings(header)), numbers(turns)}
	if header.Seed == nil {
		service, arguments = "sim schedule", append(arguments, numbers(header.Schedule))
	}
	for {
		step, err := s.call(service, arguments...)
		if err != nil {
			return played, err
		}
		if !rt.WireHas(step, "orders") {
			played.finished = step.Field("finished")
			return played, nil
		}
		var responses []*rt.Wire
		for _, order := range step.ListField("orders") {
			response, err := perform(order)
			if err != nil {
				return played, err
			}
			responses = append(responses, response)
			answer := journal.Answer{Turn: step.NumberField("turn"), Order: order, Response: response}
			played.answers = append(played.answers, answer)
		}
		service, arguments = "sim answer", []*rt.Wire{step.Field("session"), rt.ListToWire(rt.ListOf(responses...))}
	}
}

// text calls a service that gives a string.
func (s *simulator) text(service string, arguments ...*rt.Wire) (string, error) {
	result, err := s.call(service, arguments...)
	if err != nil {
		return "", err
	}
	return rt.TextFromWire(result, service).String(), nil
}
