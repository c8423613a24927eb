package tests

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"flang/base/diagnostic"
	"flang/base/runner"
	"flang/base/source"
	"flang/internal/toolchain"
	"flang/internal/vm"
	"flang/stage1"
)

const (
	raceProgram    = "corpus/processes/race.flang"
	requestProgram = "corpus/processes/settings.flang"
	limitsProgram  = "tests/testdata/processes/limits.flang"
	failedProgram  = "tests/testdata/processes/failures.flang"
	runawayProgram = "tests/testdata/processes/runaway.flang"
	rulesProgram   = "tests/testdata/processes/rules.flang"
)

// runKeys is a request for a run.
type runKeys map[string]string

// runReport is the part of the reply to a run that these tests read.
type runReport struct {
	OK, Passed    bool
	Code, Message string
	Failures      [][2]string `json:"отказы"`
	Journal       []struct {
		Process string `json:"процесс"`
		Word    string `json:"исход"`
		Code    string `json:"код"`
	} `json:"журнал"`
}

func (r runReport) trace() (names string) {
	for _, entry := range r.Journal {
		names += entry.Process
	}
	return names
}

// stage is a program with processes, emitted for one target.
type stage struct {
	target  runner.Target
	program []source.File
}

func newStage(t *testing.T, name string, target runner.Target, file string) stage {
	t.Helper()
	disk, err := source.NewDisk()
	must(t, err)
	options := stage1.EmitOptions{Target: name, Runner: true, Limits: runner.DefaultLimits()}
	program, found, err := stage1.Emit(stage1.Input{Disk: disk, Entries: []string{file}}, options)
	if err != nil || diagnostic.HasErrors(found) {
		t.Fatal(found, err)
	}
	return stage{target, program}
}

func (s stage) ask(t *testing.T, requests ...runKeys) (replies []string) {
	t.Helper()
	var lines [][]byte
	for _, request := range requests {
		line, err := json.Marshal(request)
		must(t, err)
		lines = append(lines, line)
	}
	lines, err := s.target.Exchange(s.program, lines)
	must(t, err)
	for _, line := range lines {
		replies = append(replies, string(line))
	}
	return replies
}

// lines gives the replies to runs that must be carried out.
func (s stage) lines(t *testing.T, requests ...runKeys) []string {
	t.Helper()
	replies := s.ask(t, requests...)
	for i, reply := range replies {
		if !strings.HasPrefix(reply, `{"ok":true,`) {
			t.Fatalf("%v: %s", requests[i], reply)
		}
	}
	return replies
}

func (s stage) reports(t *testing.T, requests ...runKeys) (reports []runReport) {
	t.Helper()
	for _, line := range s.lines(t, requests...) {
		reports = append(reports, decode[runReport](t, line))
	}
	return reports
}

func onEveryTarget(t *testing.T, file string, test func(*testing.T, stage)) {
	t.Parallel()
	t.Run("vm", func(t *testing.T) { test(t, newStage(t, "vm", vm.Target{}, file)) })
	onRivals(t, func(t *testing.T, target toolchain.Toolchain) { test(t, newStage(t, target.Name, target, file)) })
}

// runRequest takes further keys and values in turn.
func runRequest(title string, settings ...string) runKeys {
	run := runKeys{"run": title}
	for pair := range slices.Chunk(settings, 2) {
		run[pair[0]] = pair[1]
	}
	return run
}

func overSeeds(count int, title string, settings ...string) (requests []runKeys) {
	for seed := range count {
		requests = append(requests, runRequest(title, append([]string{"seed", strconv.Itoa(seed + 1)}, settings...)...))
	}
	return requests
}

func captures(t *testing.T, file, pattern string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(read(t, file), -1) {
		found = append(found, match[1])
	}
	return found
}

func runTitles(t *testing.T, file string) []string {
	titles := captures(t, file, `(?m)^(?:run|прогон) «(.*)»$`)
	if len(titles) == 0 {
		t.Fatalf("%s has no run", file)
	}
	return titles
}

// everyRun asks for each run of a file on so many seeds. The limits cut short those that never end.
func everyRun(t *testing.T, file string, seeds int, settings ...string) (requests []runKeys) {
	turns := "200"
	if strings.HasSuffix(file, "review-pool.flang") { // Its one process takes thousands, alike under every seed.
		turns = "20"
	}
	settings = append([]string{"turns", turns, "processes", "20"}, settings...)
	for _, title := range runTitles(t, file) {
		requests = append(requests, overSeeds(seeds, title, settings...)...)
	}
	return requests
}

func TestSeedsChooseKnownTraces(t *testing.T) {
	onEveryTarget(t, raceProgram, func(t *testing.T, s stage) {
		for seed, want := range map[string]string{
			"0": "AACCBBCC", "1": "BABCCACC", "4172": "BBAACCCC", "4294967297": "BABCCACC", "-4294967295": "BABCCACC",
		} {
			if got := s.reports(t, runRequest("two notes each", "seed", seed))[0].trace(); got != want {
				t.Errorf("seed %s gives %s, want %s", seed, got, want)
			}
		}
		if got := s.reports(t, runRequest("two notes each"))[0].trace(); got != "AACCBBCC" {
			t.Errorf("no seed gives %s, which is not the trace of seed 0", got)
		}
		traces := map[string]bool{}
		for _, report := range s.reports(t, overSeeds(1000, "two notes each")...) {
			traces[report.trace()] = true
		}
		if len(traces) != 84 {
			t.Errorf("seeds 1 to 1000 give %d traces, want 84", len(traces))
		}
	})
}

func TestTargetsAgreeOnEveryRun(t *testing.T) {
	for _, file := range append(programs(t, "corpus/processes"), failedProgram, rulesProgram) {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			requests := slices.Concat(everyRun(t, file, 200), everyRun(t, file, 200, "quantum", "1"))
			for _, title := range runTitles(t, file) {
				requests = append(requests, runRequest(title, "check", "1", "processes", "20"))
			}
			want := newStage(t, "vm", vm.Target{}, file).lines(t, requests...)
			for i, request := range requests {
				if request["check"] != "" && !decode[runReport](t, want[i]).Passed {
					t.Errorf("an expectation does not hold: %s", want[i])
				}
			}
			onSomeRivals(t, 2, func(t *testing.T, target toolchain.Toolchain) {
				got := newStage(t, target.Name, target, file).lines(t, requests...)
				if i := firstDifference(want, got); i >= 0 {
					t.Errorf("%v\n gives %s\n want  %s", requests[i], got[i], want[i])
				}
			})
		})
	}
}

func firstDifference(want, got []string) int {
	for i := range want {
		if want[i] != got[i] {
			return i
		}
	}
	return -1
}

func TestComparingRunsExposesSmallFaults(t *testing.T) {
	t.Parallel()
	requests := overSeeds(200, "two notes each")
	want := newStage(t, "vm", vm.Target{}, raceProgram).lines(t, requests...)
	if distinct := len(slices.Compact(slices.Sorted(slices.Values(want)))); distinct < 50 {
		t.Errorf("200 seeds give only %d journals", distinct)
	}
	neighbours := regexp.MustCompile(`(\{"время":"3",.*?\}\}),(\{"время":"4",.*?\}\})`)
	for i := range want {
		swapped := slices.Clone(want)
		swapped[i] = neighbours.ReplaceAllString(want[i], "$2,$1")
		if firstDifference(want, swapped) != i {
			t.Fatalf("two swapped entries go unnoticed in %s", want[i])
		}
	}
	// The same processes in another table order end in the same set of states, by other turns.
	reordered := strings.NewReplacer("process «A»", "process «B»", "process «B»", "process «A»")
	other := newStage(t, "vm", vm.Target{}, saveProgram(t, reordered.Replace(read(t, raceProgram))))
	if other.reports(t, requests[0])[0].trace() == decode[runReport](t, want[0]).trace() {
		t.Error("another table order gives the same turns")
	}
}

func TestFailuresStayInTheirComputedSets(t *testing.T) {
	t.Parallel()
	seen := map[string]bool{}
	for _, file := range append(programs(t, "corpus/processes"), failedProgram, rulesProgram) {
		possible := failureSets(t, file)
		// A reply does not tell the kind of a spawned process, so it may fail as any spawned kind does.
		var ofSpawned []string
		for _, kind := range captures(t, file, `(?:kind|вид) = "(.*?)"`) {
			ofSpawned = append(ofSpawned, possible[kind]...)
		}
		requests := everyRun(t, file, 200, "journal", "0")
		for i, report := range newStage(t, "vm", vm.Target{}, file).reports(t, requests...) {
			for _, failure := range report.Failures {
				name, code := failure[0], failure[1]
				allowed, declared := possible[name]
				if !declared {
					allowed = ofSpawned
				}
				if !slices.Contains(allowed, code) {
					t.Fatalf("%s, %v: «%s» fails with %s, outside %v", file, requests[i], name, code, allowed)
				}
				seen[code] = true
			}
		}
	}
	for _, code := range []string{
		"FLANG_BUDGET_EXHAUSTED", "FLANG_RECURSION_LIMIT", "FLANG_BUILTIN_ARGS", "FLANG_PROPERTY",
		"FLANG_PRECONDITION", "FLANG_OVERFLOW", "FLANG_TYPE", "FLANG_UNKNOWN_NAME", "FLANG_STOPPED",
		"FLANG_MAILBOX_FULL", "FLANG_MEASURE", "FLANG_NAME_TAKEN", "FLANG_PROCESS_LIMIT", "FLANG_BAD_NAME",
		"FLANG_PROCESS_ACCEPTS",
	} {
		if !seen[code] {
			t.Errorf("no run fails with %s", code)
		}
	}
}

// failureSets gives the codes that the compiler says each declared process can fail with.
func failureSets(t *testing.T, file string) map[string][]string {
	output, _ := flang(t, 0, "check", "--proof", "ledger", "--json", file)
	sets := map[string][]string{}
	type process struct {
		Name     string
		Failures []string
	}
	for _, module := range decode[struct {
		Modules []struct{ Processes []process }
	}](t, output).Modules {
		for _, one := range module.Processes {
			sets[one.Name] = one.Failures
		}
	}
	return sets
}

func TestFailedTurnsNameTheirCause(t *testing.T) {
	onEveryTarget(t, failedProgram, func(t *testing.T, s stage) {
		for _, code := range runTitles(t, failedProgram) {
			failures := s.reports(t, runRequest(code, "processes", "3"))[0].Failures
			if len(failures) != 1 || failures[0][1] != code {
				t.Errorf("the failures are %v, want one %s", failures, code)
			}
		}
	})
}

func TestTurnLimitsAreExact(t *testing.T) {
	onEveryTarget(t, limitsProgram, func(t *testing.T, s stage) {
		const handled, preempted, exhausted = "обработано", "снято по кванту", "запас исчерпан FLANG_BUDGET_EXHAUSTED"
		const tooMuch = "отказ FLANG_RECURSION_LIMIT"
		for _, c := range []struct {
			request runKeys
			want    []string
		}{
			{runRequest("a budget"), []string{handled, exhausted}},
			{runRequest("loops"), []string{handled, exhausted}},
			{runRequest("a total handler"), []string{handled, tooMuch}},
			{runRequest("frames"), []string{handled, tooMuch}},
			// Each message is tried with 13, 26 and then all 50 steps.
			{runRequest("a budget", "quantum", "13"), []string{preempted, preempted, handled, preempted, preempted, exhausted}},
			{runRequest("a budget", "quantum", "49"), []string{preempted, handled, preempted, exhausted}},
			{runRequest("a budget", "quantum", "50"), []string{handled, exhausted}},
		} {
			var got []string
			for _, entry := range s.reports(t, c.request)[0].Journal {
				got = append(got, strings.TrimSpace(entry.Word+" "+entry.Code))
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("%v gives %q, want %q", c.request, got, c.want)
			}
		}
	})
}

func TestRunsEndWhateverHandlersDo(t *testing.T) {
	onEveryTarget(t, runawayProgram, func(t *testing.T, s stage) {
		for _, title := range runTitles(t, runawayProgram) {
			if report := s.reports(t, runRequest(title, "check", "1"))[0]; !report.Passed {
				t.Errorf("%s: %s", title, report.Message)
			}
		}
	})
}

func TestRunRequests(t *testing.T) {
	onEveryTarget(t, raceProgram, func(t *testing.T, s stage) {
		const title = "one note each"
		for _, c := range []struct {
			request runKeys
			code    string
		}{
			{runRequest("no such run"), "FLANG_PROCESS"},
			{runRequest(title, "workers", "1025"), "FLANG_PROCESS"},
			{runRequest(title, "speed", "1"), "CLI"},
			{runRequest(title, "seed", "seven"), "CLI"},
			{runRequest(title, "turns", "-1"), "CLI"},
			{runRequest(title, "turns", "1.5"), "CLI"},
			{runRequest(title, "processes", "-1"), "CLI"},
			{runRequest(title, "quantum", ""), "CLI"},
		} {
			if reply := decode[runReport](t, s.ask(t, c.request)[0]); reply.OK || reply.Code != c.code || reply.Message == "" {
				t.Errorf("%v gives %+v, want %s", c.request, reply, c.code)
			}
		}
		const head = `{"ok":true,"run":"one note each","исход":"предел пробегов","время":"1","пробегов":"1",` +
			`"состояния":[["A",{"l":[]}],["B",{"l":[{"s":"b"}]}],["C",{"l":[]}]],` +
			`"живые":["A","B","C"],"отказы":[],"решения":[]`
		const journal = `,"журнал":[{"время":"0","процесс":"B","исход":"обработано","код":"","сообщение":{"s":"b"}}]`
		lines := s.lines(t,
			runRequest(title, "seed", "1", "turns", "1"), runRequest(title, "seed", "1", "turns", "1", "journal", "0"),
			runRequest(title, "turns", "0", "processes", "0"), runRequest(title))
		if want := []string{head + journal + "}", head + "}", lines[3]}; !slices.Equal(lines[:3], want) {
			t.Errorf("got\n%s\nwant\n%s", strings.Join(lines[:3], "\n"), strings.Join(want, "\n"))
		}
	})
}
