package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"unicode/utf8"

	"flang/base/diagnostic"
	"flang/base/runner"
	"flang/base/source"
	"flang/stage1"
)

type replCommand struct {
	Entry string `arg:"" optional:"" name:"file" help:"A program whose declarations the session starts with."`
	callLimitFlags
	sourceFlags
}

func (c *replCommand) Run(h *host) error {
	s := session{host: h, limits: c.limits(), input: c.input(h)}
	if c.Entry != "" {
		var err error
		if s.input, err = c.program(h, c.Entry, false); err != nil {
			return err
		}
		if err := h.judge(stage1.Check(s.input)); err != nil {
			return err
		}
	}
	inputs, err := newPrompter(h)
	if err != nil {
		return err
	}
	defer inputs.close()
	if inputs.terminal != nil {
		// While a line is being typed, Ctrl-C is a key and no signal.
		s.interrupts = make(chan os.Signal, 1)
		signal.Notify(s.interrupts, os.Interrupt)
		defer signal.Stop(s.interrupts)
	}
	failed := false
	for text, err := range inputs.all {
		if err != nil {
			return err
		}
		failed = h.conclude(s.take(text)) != 0 || failed
		if len(s.interrupts) > 0 {
			<-s.interrupts
		}
	}
	if failed && inputs.terminal == nil {
		return exitRejected
	}
	return nil
}

// session is what a run of flang repl remembers: the texts of the declarations it has accepted.
type session struct {
	*host
	input    stage1.Input
	limits   runner.Limits
	count    int
	accepted []source.File
	// interrupts is nil unless the input is a terminal.
	interrupts chan os.Signal
}

// unlessInterrupted stops waiting at Ctrl-C. The VM cannot be stopped, so it runs on to its limits unheard.
func unlessInterrupted[T any](interrupts <-chan os.Signal, work func() ([]T, error)) ([]T, error) {
	if interrupts == nil {
		return work()
	}
	var results []T
	done := make(chan error, 1)
	go func() {
		var err error
		results, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return results, err
	case <-interrupts:
		return nil, errors.New("interrupted")
	}
}

// take evaluates or declares. After an error the session is as it was.
func (s *session) take(text string) error {
	s.count++
	if !utf8.ValidString(text) {
		return &stage1.Failure{Code: "FLANG_LEX", Message: "the input is not UTF-8"}
	}
	latest := source.File{Path: fmt.Sprintf("<input %d>", s.count), Text: text}
	s.disk.Hold(latest)
	prepared, found, err := stage1.PrepareInput(s.input, s.accepted, latest, target("vm"))
	// Each earlier text has had its warnings.
	found = slices.DeleteFunc(found, func(d diagnostic.Diagnostic) bool {
		return d.Severity == diagnostic.Warning && d.File != latest.Path
	})
	if err := s.judge(found, err); err != nil {
		return err
	}
	if prepared.Call != nil {
		return s.evaluate(*prepared.Call)
	}
	extended := append(slices.Clip(s.accepted), latest)
	for _, suite := range prepared.Suites {
		suite.Examples = slices.DeleteFunc(suite.Examples, func(example stage1.Example) bool {
			return !slices.ContainsFunc(extended, func(typed source.File) bool { return typed.Path == example.File })
		})
		trials, err := unlessInterrupted(s.interrupts, func() ([]trial, error) {
			return examiner{target: "vm", limits: s.limits}.try(suite)
		})
		if err := s.judge(failures(trials), err); err != nil {
			return err
		}
	}
	s.accepted = extended
	return nil
}

func (s *session) evaluate(call stage1.Call) error {
	call.Request.Limits = s.limits
	call.Request.Arguments = []json.RawMessage{}
	replies, err := unlessInterrupted(s.interrupts, func() ([]runner.Reply, error) {
		return runner.Ask(target("vm"), call.Program, []runner.Request{call.Request})
	})
	if err != nil {
		return err
	}
	if reply := replies[0]; !reply.OK {
		return &stage1.Failure{Code: reply.Code, Message: reply.Message}
	}
	return s.printText(replies[0].Value.Plain(), false)
}
