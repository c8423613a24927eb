package stage1_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"flang/base/diagnostic"
	"flang/base/runner"
	"flang/base/source"
	"flang/internal/vm"
	"flang/stage1"
)

var everyFolder = flag.Bool("every-folder", false, "compare all the project's folders, which takes many minutes")

func inputOf(t *testing.T, entries ...string) stage1.Input {
	t.Helper()
	disk, err := source.NewDisk()
	if err != nil {
		t.Fatal(err)
	}
	return stage1.Input{Disk: disk, Entries: entries}
}

func sourcesIn(t *testing.T, folders ...string) (files []string) {
	t.Helper()
	for _, folder := range folders {
		err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(path, ".flang") {
				files = append(files, path)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return files
}

// spelled has every field of the values, or the error.
func spelled(err error, values ...any) string {
	text, _ := json.MarshalIndent(values, "", " ") // They are plain data.
	return fmt.Sprintf("%s\n%v\n", text, err)
}

func wantSame(t *testing.T, what, cold, got string) {
	t.Helper()
	if cold != got {
		t.Fatalf("%s differs from a cold run:\n%.4000s", what, diff.Diff("cold", []byte(cold), "got", []byte(got)))
	}
}

// tried is an example with the VM's reply.
type tried struct {
	place   int
	Example stage1.Example
	Reply   string
}

func try(suites []stage1.Suite) ([]tried, error) {
	var all []tried
	for _, suite := range suites {
		var requests [][]byte
		for _, example := range suite.Examples {
			line, err := json.Marshal(runner.Request{Example: &example.Index, Limits: runner.DefaultLimits()})
			if err != nil {
				return nil, err
			}
			requests = append(requests, line)
		}
		replies, err := vm.Target{}.Exchange(suite.Program, requests)
		if err != nil {
			return nil, err
		}
		for i, example := range suite.Examples {
			example.Index = 0 // It is the suite's own.
			all = append(all, tried{suite.Order[i], example, string(replies[i])})
		}
	}
	slices.SortFunc(all, func(a, b tried) int { return a.place - b.place })
	return all, nil
}

func brokenExamples(suites []stage1.Suite) ([]diagnostic.Diagnostic, error) {
	all, err := try(suites)
	var broken []diagnostic.Diagnostic
	for _, one := range all {
		reply, _ := runner.ParseReply([]byte(one.Reply))
		if sides, _ := reply.Trial(); !sides.Passed {
			broken = append(broken, diagnostic.Diagnostic{
				Code: "FLANG_EXAMPLE", Severity: diagnostic.Error, Message: one.Example.Title,
				File: one.Example.File, Span: one.Example.Span,
			})
		}
	}
	return broken, err
}

func examined(suites []stage1.Suite, found []diagnostic.Diagnostic, err error) string {
	all, failure := try(suites)
	return spelled(err, found, all, failure)
}

func counted(options stage1.LedgerOptions) func(stage1.Input) string {
	options.Try, options.VM = brokenExamples, vm.Target{}
	return func(input stage1.Input) string {
		report, found, err := stage1.Ledger(input, options)
		return strings.ReplaceAll(spelled(err, found, report), `\n`, "\n")
	}
}

// tasks are those that take many entries. Each spells all that it gives.
var tasks = []struct {
	name    string
	perform func(stage1.Input) string
}{
	{"check", func(input stage1.Input) string { return examined(stage1.TestsAndRefute(input, vm.Target{})) }},
	{"explained ledger", counted(stage1.LedgerOptions{Explain: true})},
	{"JSON ledger with imports", counted(stage1.LedgerOptions{JSON: true, Imports: true})},
	{"test", func(input stage1.Input) string { return examined(stage1.Tests(input, "vm", true)) }},
	{"fast check", func(input stage1.Input) string {
		input.Fast = true
		found, err := stage1.Check(input)
		return spelled(err, found)
	}},
}

func compareTask(t *testing.T, task int, entries []string) {
	t.Helper()
	shared, separate := inputOf(t, entries...), inputOf(t, entries...)
	separate.Separately = true
	wantSame(t, "the shared "+tasks[task].name, tasks[task].perform(separate), tasks[task].perform(shared))
}

func TestTheProjectsFoldersGiveTheSameWhenShared(t *testing.T) {
	t.Chdir("..")
	groups := [][]string{{"self/data", "self/batch", "proof/logic", "self/exact"}, {"corpus/io", "corpus/text"}}
	if *everyFolder {
		groups = [][]string{{"self", "proof", "ledger", "emit"}, {"std"}, {"corpus"}, {"tests/proofs"}}
	}
	for _, folders := range groups {
		t.Run(strings.Join(folders, " "), func(t *testing.T) {
			for task := range 3 {
				t.Run(tasks[task].name, func(t *testing.T) { compareTask(t, task, sourcesIn(t, folders...)) })
			}
		})
	}
}

// Some of these files open wildcards and some do not, so they take two stores, which begin with the same entry.
func TestTheSchedulerGivesTheSameWhenShared(t *testing.T) {
	t.Chdir("..")
	for task := range 2 {
		compareTask(t, task, sourcesIn(t, "self/scheduler"))
	}
}

// An entry that is analysed alone has a suite of its own, so the count of suites shows that nearly none is.
func TestTheCompilersEntriesShareTheirModules(t *testing.T) {
	t.Chdir("..")
	input := inputOf(t, sourcesIn(t, "self", "proof", "ledger", "emit")...)
	suites, found, err := stage1.TestsAndRefute(input, vm.Target{})
	if err != nil || len(found) > 0 || len(suites) == 0 || len(suites) > 4 {
		t.Fatalf("%d suites, %v, %v", len(suites), found, err)
	}
}

func TestAnEditToTheCompilerReusesEveryImport(t *testing.T) {
	t.Chdir("..")
	const entry = "self/compiler.flang"
	var memory stage1.Memory
	check := func(addition string, memory *stage1.Memory) string {
		input := inputOf(t, entry)
		input.Disk.Overlay(entry, input.Disk.Read(entry).File.Text+addition)
		input.Memory = memory
		found, err := stage1.CheckAndRefute(input, vm.Target{})
		return spelled(err, found)
	}
	check("", &memory)
	for code, addition := range map[string]string{
		"FLANG_UNKNOWN_NAME": "\ntotal function «Edit» returns number\n  «Compil»\n",
		"FLANG_REFUTED": "\ntotal function «Edit» accepts n: nat returns number\n" +
			"  ensures «small» result is at most 7\n  n plus (length «Stages»)\n",
	} {
		warm := check(addition, &memory)
		if reused, _ := memory.Usage(); reused < 300 || !strings.Contains(warm, code) {
			t.Errorf("%d modules were reused, to find %s", reused, warm)
		}
		wantSame(t, "the warm check", check(addition, nil), warm)
	}
	wantSame(t, "the warm index", indexed(t, entry, nil), indexed(t, entry, memory.Copy()))
}
