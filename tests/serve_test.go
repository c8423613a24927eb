//go:build unix

package tests

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"flang/internal/cli"
	"flang/runtime/go/actors/engine"
)

const (
	ledgerProgram   = "tests/testdata/work/ledger.flang"
	troublesProgram = "tests/testdata/work/troubles.flang"
	extremesProgram = "tests/testdata/work/extremes.flang"
)

// served is a node in an OS process of its own.
type served struct {
	*exec.Cmd
	input       io.WriteCloser
	out, events sharedText
}

type sharedText struct {
	lock sync.Mutex
	text bytes.Buffer
}

func (s *sharedText) Write(data []byte) (int, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.text.Write(data)
}

func (s *sharedText) String() string {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.text.String()
}

func startServing(t *testing.T, args ...string) *served {
	t.Helper()
	s := prepareServing(t, args...)
	must(t, s.Start())
	return s
}

func prepareServing(t *testing.T, args ...string) *served {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	s := &served{Cmd: &exec.Cmd{Path: self, Args: append([]string{"flang", "serve"}, args...)}}
	s.Stdout, s.Stderr = &s.out, &s.events
	s.input, err = s.StdinPipe()
	must(t, err)
	t.Cleanup(s.kill)
	return s
}

func (s *served) kill() {
	if s.Process != nil {
		s.Process.Kill()
		s.Wait()
	}
}

func line(to, variant, fields string) string {
	return fmt.Sprintf(`{"to":%q,"message":{"variant":%q,"fields":{%s}}}`+"\n", to, variant, fields)
}

// waitFor allows far more time than anything needs.
func waitFor(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for end := time.Now().Add(3 * time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(end) {
			t.Fatal("never happened:", what)
		}
	}
}

func (s *served) await(t *testing.T, event string) {
	t.Helper()
	waitFor(t, event, func() bool { return strings.Contains(s.events.String(), event) })
}

// serve runs a node in this process until it is idle.
func serve(t *testing.T, want int, input string, args ...string) (report, events string) {
	t.Helper()
	var out, log sharedText
	if got := cli.Run(append([]string{"serve", "--until-idle"}, args...), strings.NewReader(input), &out, &log); got != want {
		t.Fatalf("serve %s: exit %d, want %d\n%.3000s%.1000s", args, got, want, &log, &out)
	}
	return out.String(), log.String()
}

func expectAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %s in\n%.3000s", part, text)
		}
	}
}

func TestServeChecksItsInput(t *testing.T) {
	t.Parallel()
	input := "\ufeff" + strings.ReplaceAll(line("Front", "Pass", `"n":1`), "\n", "\r\n") + "\n" +
		"not json\n" + line("Nobody", "Pass", `"n":9`) + line("Front", "Pass", `"n":"two"`) + "{\"to\":\"\xff\"}\n" +
		line("Front", "Note", `"text":"x","word":"18446744073709551615"`) + line("Front", "Later", `"n":2,"delay":20`) +
		strings.Repeat("x", 17<<20)
	report, events := serve(t, 1, input, ledgerProgram)
	expectLost(t, report, engine.Lost{Refused: 5})
	expectAll(t, report, `"outcome":"quiescent","turns":6`, `"Back":{"last":2,"faults":0}`)
	expectAll(t, events, `"line":3,"code":"FLANG_CLI"`, `"line":4,"code":"FLANG_UNKNOWN_PROCESS"`, `"line":5,"code":"FLANG_TYPE"`,
		"not UTF-8", "longer than 16 MiB")
	_, events = serve(t, 2, "", ledgerProgram, "--run", "four")
	expectAll(t, events, "the program has «three»")
	_, events = serve(t, 1, "", "corpus/text/csv.flang")
	expectAll(t, events, "no processes")
}

func TestAStoppingNodeTakesNoMoreInput(t *testing.T) {
	t.Parallel()
	s := startServing(t, ledgerProgram, "--until-idle", "--drain", "500")
	io.WriteString(s.input, line("Front", "Count to", `"last":1e15`)+"{}\n")
	s.await(t, "input refused")
	must(t, s.Process.Signal(syscall.SIGTERM))
	s.await(t, "draining")
	io.WriteString(s.input, `{"to":"Back","message":-1}`+"\n")
	s.endsWith(t, 1)
	expectAll(t, s.out.String(), `"outcome":"stopped"`, `"faults":0`, `"refused":2`)
}

func TestABudgetEndsARunawayTurn(t *testing.T) {
	t.Parallel()
	report, events := serve(t, 0, line("Worker", "Spin", "")+line("Worker", "Flood", `"left":0`), troublesProgram)
	expectAll(t, report, `"Worker":["job"]`)
	expectAll(t, events, `"code":"FLANG_BUDGET_EXHAUSTED","ruling":"restart"`, `"alarm on","alarm":"deep mailbox"`,
		`"alarm off","alarm":"deep mailbox"`)
}

// «Busy» never lets its worker rest, and only that worker is left to take «Alarm».
func outlastALongTurn(t *testing.T, args ...string) {
	s := startServing(t, append(args, extremesProgram, "--workers", "2", "--drain", "0")...)
	io.WriteString(s.input, `{"to":"Busy","message":1}`+"\n"+`{"to":"Endless","message":1}`+"\n")
	for i := 1; i <= 3; i++ {
		io.WriteString(s.input, `{"to":"Alarm","message":1}`+"\n")
		waitFor(t, "another process's turn", func() bool { return strings.Count(s.events.String(), `"failure"`) == i })
	}
	if slices.Contains(args, "--store") {
		s.stopWith(t, 0)
	} else {
		s.stopWith(t, 1)
		expectLost(t, s.out.String(), engine.Lost{Mail: 2})
	}
	expectAll(t, s.out.String(), `"outcome":"stopped"`, `"Endless":0`)
}

func TestALongTurnHoldsUpNeitherOthersNorTheEnd(t *testing.T) {
	t.Parallel()
	outlastALongTurn(t)
}

func TestAStormIsFlaggedBeforeItEscalates(t *testing.T) {
	t.Parallel()
	report, events := serve(t, 1, strings.Repeat(line("Narrow", "Fail", ""), 3), troublesProgram)
	expectAll(t, report, `"outcome":"escalated"`, `"alive":[]`)
	if !regexp.MustCompile(`(?s)"restart".*"restart".*"alarm on","alarm":"restart storm".*"escaped"`).MatchString(events) {
		t.Error(events)
	}
}

func TestOrdersHaveDeadlinesAndDieWithTheirProcess(t *testing.T) {
	t.Parallel()
	report, _ := serve(t, 0, line("Worker", "Shell", `"script":"true"`), troublesProgram)
	expectAll(t, report, `"Listener":["answer"]`)
	report, events := serve(t, 0, line("Worker", "Shell", `"script":"while echo; do sleep 0.05; done"`), troublesProgram, "--timeout", "600")
	expectAll(t, report, `"Listener":["failure"]`)
	expectAll(t, events, `"alarm on","alarm":"long order"`)
	report, _ = serve(t, 1, line("Worker", "Shell", `"script":"sleep 600"`)+line("Worker", "Fail", ""), troublesProgram, "--timeout", "0")
	expectLost(t, report, engine.Lost{Orders: 1})
	expectAll(t, report, `"Listener":[]`)
}

func TestShutdownLeavesNoChildOrGrandchild(t *testing.T) {
	t.Parallel()
	pids := filepath.Join(t.TempDir(), "pids")
	s := startServing(t, troublesProgram, "--drain", "100", "--timeout", "0")
	for i := range 10 {
		script := fmt.Sprintf(`sleep 600 & echo $$ $! >> '%s'; wait`, pids)
		if i%2 == 0 {
			script = `trap '' TERM; ` + script
		}
		io.WriteString(s.input, line("Worker", "Shell", `"script":`+strconv.Quote(script)))
	}
	var all []string
	waitFor(t, "ten children", func() bool {
		text, _ := os.ReadFile(pids)
		all = strings.Fields(string(text))
		return len(all) == 20
	})
	s.stopWith(t, 1)
	expectLost(t, s.out.String(), engine.Lost{Orders: 10})
	expectAll(t, s.out.String(), `"outcome":"stopped"`, `"Listener":[]`)
	if !regexp.MustCompile(`(?s)"stopped","kind":"Worker".*"stopped","kind":"Narrow"`).MatchString(s.events.String()) {
		t.Error("children do not stop before parents:", s.events.String())
	}
	for _, pid := range all {
		awaitEnd(t, pid)
	}
}

func hasEnded(pid string) bool {
	state, _ := exec.Command("ps", "-o", "stat=", "-p", pid).Output()
	return len(state) == 0 || state[0] == 'Z'
}

func awaitEnd(t *testing.T, pid string) {
	t.Helper()
	waitFor(t, "the end of "+pid, func() bool { return hasEnded(pid) })
}

// startChild gives the id of a grandchild that would live for ten minutes.
func (s *served) startChild(t *testing.T) (pid string) {
	file := filepath.Join(t.TempDir(), "pid")
	io.WriteString(s.input, line("Worker", "Shell", `"script":`+strconv.Quote(fmt.Sprintf(`sleep 600 & echo $! > '%s'; wait`, file))))
	waitFor(t, "a child", func() bool {
		text, _ := os.ReadFile(file)
		pid = strings.TrimSpace(string(text))
		return pid != ""
	})
	return pid
}

func TestASecondSignalLeavesNoChild(t *testing.T) {
	t.Parallel()
	s := startServing(t, troublesProgram, "--drain", "600000", "--timeout", "0")
	pid := s.startChild(t)
	waitFor(t, "the node's end", func() bool {
		s.Process.Signal(syscall.SIGTERM)
		return hasEnded(strconv.Itoa(s.Process.Pid))
	})
	expectAll(t, fmt.Sprint(s.Wait()), "signal: terminated")
	awaitEnd(t, pid)
}

func TestANodeThatNobodyReadsStopsInOrder(t *testing.T) {
	t.Parallel()
	s := prepareServing(t, troublesProgram, "--drain", "0", "--timeout", "0")
	s.Stderr = nil
	events, err := s.StderrPipe()
	must(t, err)
	must(t, s.Start())
	pid := s.startChild(t)
	must(t, events.Close())
	io.WriteString(s.input, "not json\n")
	if s.Wait() == nil {
		t.Error("the node ends as if all were well")
	}
	expectAll(t, s.out.String(), `"outcome":"stopped"`)
	awaitEnd(t, pid)
}

func TestAStalledReaderDoesNotKeepANodeFromEnding(t *testing.T) {
	t.Parallel()
	s := prepareServing(t, troublesProgram, "--drain", "0")
	s.Stderr = nil
	events, err := s.StderrPipe()
	must(t, err)
	must(t, s.Start())
	io.WriteString(s.input, strings.Repeat("x\n", 5000))
	_, err = events.Read(make([]byte, 1))
	must(t, err)
	must(t, s.Process.Signal(syscall.SIGTERM))
	if s.Wait() == nil {
		t.Error("the node ends as if all were well")
	}
	expectAll(t, s.out.String(), `"refused":`)
}

// scraper reads the pages of a node with --metrics.
func (s *served) scraper(t *testing.T) func(path string) string {
	s.await(t, `"address"`)
	address := regexp.MustCompile(`"address":"(127\.0\.0\.1:\d+)"`).FindStringSubmatch(s.events.String())[1]
	return func(path string) string {
		response, err := http.Get("http://" + address + path)
		must(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		must(t, err)
		return string(body)
	}
}

func TestALargeMessageIsNotSampled(t *testing.T) {
	t.Parallel()
	s := startServing(t, postProgram, "--metrics", "0")
	get := s.scraper(t)
	io.WriteString(s.input, line("Patron", "Café", `"crème":1`)+line("Patron", "Tell", `"name":"`+strings.Repeat("x", 1<<20)+`"`))
	waitFor(t, "two samples", func() bool { return strings.Count(get("/samples"), "\n") == 2 })
	samples := get("/samples")
	if expectAll(t, samples, `"crème":1`, `"too_large":true`); len(samples) > 4096 {
		t.Errorf("two samples take %d bytes", len(samples))
	}
	io.WriteString(s.input, line("Patron", "Swell", `"numbers":[`+strings.Repeat("0,", 999)+`0]`))
	waitFor(t, "the swollen sample", func() bool { return strings.Contains(get("/samples"), `"kind":"Garçon","too_large":true`) })
}

func TestMetricsAndSamples(t *testing.T) {
	t.Parallel()
	s := startServing(t, troublesProgram, "--metrics", "0")
	get := s.scraper(t)
	series := func(value string) []string {
		return regexp.MustCompile(`(?m)^flang_.* `+value).FindAllString(get("/metrics"), -1)
	}
	atZero := series("0$")
	io.WriteString(s.input, line("Worker", "Fail", "")+line("Worker", "Spin", "")+line("Listener", "Fail", ""))
	waitFor(t, "two failures", func() bool { return strings.Count(s.events.String(), `"failure"`) == 2 })
	if now := series(""); len(now) != len(atZero) {
		t.Errorf("%d series start at zero, and then there are %d", len(atZero), len(now))
	}
	waitFor(t, "the turn's count", func() bool { return strings.Contains(get("/metrics"), `flang_turns_total{kind="Worker"} 2`) })
	expectAll(t, get("/metrics"), `flang_failures_total{code="FLANG_STOPPED",kind="Worker"} 1`, `flang_restarts_total{kind="Worker"} 2`,
		`flang_turn_seconds_count{kind="Worker"} 2`, `flang_mailbox_seconds_count{kind="Worker"} 2`)
	expectAll(t, get("/samples"), `"kind":"Worker","message":{"variant":"Fail"`, `"policy":"judge"`)
}

func TestANodesJournalReplays(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "journal")
	serve(t, 0, line("Worker", "Fail", "")+line("Worker", "Shell", `"script":"true"`), troublesProgram, "--journal", path)
	printed, _ := flang(t, 0, "replay", troublesProgram, path)
	expectAll(t, printed, "3 turns and 2 decisions replayed")
	journal := read(t, path)
	flang(t, 0, "replay", troublesProgram, write(t, "saved", "\ufeff"+strings.ReplaceAll(journal, "\n", "\r\n")))
	lines := strings.SplitAfter(journal, "\n")
	for reason, spoilt := range map[string]string{
		"the decision on line 2 differs": strings.Replace(journal, `{"s":"restart"}`, `{"s":"stop"}`, 1),
		"the turn on line":               strings.Replace(journal, `{"s":"job"}`, `{"s":"jab"}`, 1),
		"checksum":                       lines[0] + strings.Join(lines[2:], ""),
		"truncated":                      strings.Join(lines[:3], ""),
		"damaged":                        journal[:len(lines[0])+20] + "\n" + lines[2],
	} {
		_, complaint := flang(t, 1, "replay", troublesProgram, write(t, "spoilt", spoilt))
		expectAll(t, complaint, "FLANG_JOURNAL", reason)
	}
	_, complaint := flang(t, 1, "replay", ledgerProgram, path)
	expectAll(t, complaint, "another program")
}

func TestOnlyABuiltProgramWithProcessesServes(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	node, plain, journal := filepath.Join(folder, "node"), filepath.Join(folder, "plain"), filepath.Join(folder, "journal")
	flang(t, 0, "build", ledgerProgram, "-o", node)
	expectAll(t, tool(t, folder, node, "serve", "--run", "three", "--until-idle", "--journal", journal), `"Back":{"last":3,"faults":0}`)
	flang(t, 0, "replay", ledgerProgram, journal)
	flang(t, 0, "build", ledgerProgram, "-o", node)
	for _, flag := range []string{"--store=", "--journal=" + write(t, "mine", "mine")} {
		if refusal, _ := exec.Command(node, "serve", "--until-idle", flag).CombinedOutput(); !bytes.HasPrefix(refusal, []byte("FLANG_CLI")) {
			t.Errorf("%s: %s", flag, refusal)
		}
	}
	flang(t, 0, "build", "corpus/text/csv.flang", "-o", plain)
	if strings.Contains(read(t, plain), "jackc/pgx") || !strings.Contains(read(t, node), "jackc/pgx") {
		t.Error("working mode is linked into the wrong program")
	}
}
