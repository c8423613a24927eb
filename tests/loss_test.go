//go:build unix

package tests

import (
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"flang/runtime/go/actors/engine"
)

const postProgram = "tests/testdata/work/post.flang"

func expectLost(t *testing.T, report string, want engine.Lost) {
	t.Helper()
	if got := decode[struct{ Lost engine.Lost }](t, report).Lost; got != want {
		t.Errorf("lost %+v, want %+v", got, want)
	}
}

// stopWith sends SIGTERM, and wants an exit code.
func (s *served) stopWith(t *testing.T, want int) {
	t.Helper()
	must(t, s.Process.Signal(syscall.SIGTERM))
	s.endsWith(t, want)
}

func (s *served) endsWith(t *testing.T, want int) {
	t.Helper()
	if s.Wait(); s.ProcessState.ExitCode() != want {
		t.Fatalf("%v, want exit %d\n%.3000s", s.ProcessState, want, &s.events)
	}
}

func TestAnIdleNodeCountsWhatNobodyTook(t *testing.T) {
	t.Parallel()
	for input, want := range map[string]engine.Lost{
		line("Garçon", "Tell", `"name":"nobody"`):             {Dropped: 1},
		line("Garçon", "Remind", `"name":"nobody","delay":1`): {Dropped: 1},
		line("Garçon", "Tell", `"name":"\ud83d"`):             {Refused: 1},
		line("Garçon", "Retire", ""):                          {Mail: 1},
		"{}\n\n[\n" + line("nobody", "Loop", ""):              {Refused: 3},
	} {
		report, events := serve(t, 1, input, postProgram)
		expectLost(t, report, want)
		expectAll(t, events, "FLANG_LOST")
	}
	if report, _ := serve(t, 0, line("Garçon", "Fail", ""), postProgram); strings.Contains(report, "lost") {
		t.Error("a supervised failure counts as a loss:", report)
	}
}

func TestAnEscalationCountsWhatItCutsShort(t *testing.T) {
	t.Parallel()
	input := line("Patron", "Remind", `"name":"Patron","delay":1e9`) + line("Patron", "Fail", "") + strings.Repeat(line("Patron", "Loop", ""), 20_000)
	report, _ := serve(t, 1, input, postProgram)
	if lost := decode[struct{ Lost engine.Lost }](t, report).Lost; lost.Timers != 1 || lost.Mail+lost.Refused != 20_000 {
		t.Errorf("%+v", lost)
	}
}

func TestAStopCountsMailTimersAndUnreadInput(t *testing.T) {
	t.Parallel()
	s := startServing(t, postProgram, "--drain", "0")
	remind := line("Garçon", "Remind", `"name":"Garçon","delay":1e9`)
	io.WriteString(s.input, line("Patron", "Loop", "")+remind+remind+line("Garçon", "Fail", "")+`{"to":`)
	s.await(t, `"failure"`)
	s.stopWith(t, 1)
	expectLost(t, s.out.String(), engine.Lost{Refused: 1, Mail: 1, Timers: 2})
}

// After three failures in a row the process pauses, with mail in its box.
func TestAStopWaitsOutABackOff(t *testing.T) {
	t.Parallel()
	s := startServing(t, postProgram, "--drain", "600000")
	io.WriteString(s.input, strings.Repeat(line("Garçon", "Fail", ""), 11)+line("Garçon", "Café", `"crème":1`))
	waitFor(t, "a long pause", func() bool { return strings.Count(s.events.String(), `"failure"`) >= 9 })
	s.stopWith(t, 0)
	expectAll(t, s.out.String(), `"Garçon":1`)
}

func TestAnEmptyFlagTurnsNothingOff(t *testing.T) {
	t.Parallel()
	for _, flag := range []string{"--store", "--journal", "--metrics", "--run"} {
		for _, value := range []string{"", " "} {
			_, events := serve(t, 2, "", postProgram, flag, value)
			expectAll(t, events, flag+" is empty")
		}
	}
}

func TestNamesFromOutsideMayBeDecomposed(t *testing.T) {
	t.Parallel()
	coffee := func(to string) string { return line(to, "Cafe\u0301", "\"cre\u0300me\":1") }
	report, _ := serve(t, 0, coffee("Garc\u0327on"), postProgram, "--run", "de\u0301jeuner")
	expectAll(t, report, `"Garçon":2`)

	// A spawned process has the name that it was given, in either form.
	s := startServing(t, postProgram, "--until-idle")
	io.WriteString(s.input, line("Garçon", "Hire", `"name":"Zoé"`)+line("Garçon", "Hire", "\"name\":\"Rene\u0301\"")+line("Garçon", "Fail", ""))
	s.await(t, `"failure"`)
	io.WriteString(s.input, coffee("Zoe\u0301")+coffee("Rene\u0301"))
	must(t, s.input.Close())
	s.endsWith(t, 0)
	expectAll(t, s.out.String(), `"turns":7`)

	placement := write(t, "nodes.json", `{"nodes": {"all": {"processes": ["Garc\u0327on", "Patron"]}}}`)
	flang(t, 0, "check", postProgram, "--placement", placement)
}

func TestANodeDestroysNoFile(t *testing.T) {
	t.Parallel()
	program := saveProgram(t, read(t, postProgram))
	journal := program + ".journal"
	must(t, os.Link(program, program+".link"))
	for _, path := range []string{program, program + ".link"} {
		serve(t, 2, "", program, "--journal", path)
	}
	serve(t, 0, "", program, "--journal", journal, "--run", "déjeuner")
	first := read(t, journal)
	serve(t, 2, "", program, "--journal", journal, "--node", "alone")
	flang(t, 2, "sim", program, "--journal", journal)
	if read(t, journal) != first {
		t.Error("a usage error has touched the journal")
	}
	_, events := serve(t, 0, "", program, "--journal", journal)
	expectAll(t, events, "journal moved")
	if read(t, journal+".1") != first || read(t, program) != read(t, postProgram) {
		t.Error("the earlier journal or the program has changed")
	}
}
